import { count } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';

const NEWS = ['new', 'regressed', 'worsened'] as const;

export interface FindingNews {
  id: string;
  news: (typeof NEWS)[number];
  detector: string;
  severity: Severity;
  title: string;
  summary: string;
  asset: { urn: string; name: string; platform: string };
  columns: string[];
}

/** Stored in the outbox and read by other people's programs, so only add optional fields. */
export interface Message {
  /** A first scan is only counted, since everything in it is new. */
  type: 'findings' | 'first-scan' | 'test';
  at: string;
  catalog: { id: string; name: string };
  scanId: number | null;
  /** For the whole scan, whichever of them this message lists. */
  counts: Record<FindingNews['news'], number>;
  /** Worst first. */
  findings: FindingNews[];
  part: number;
  parts: number;
}

export const totalOf = ({ counts }: Message): number => counts.new + counts.regressed + counts.worsened;

/** As in "2 new and 1 regressed findings". It holds no catalog text. */
export function headlineOf(message: Message): string {
  const { type, counts } = message;
  if (type === 'test') return 'A test message';
  if (type === 'first-scan') return `${count(totalOf(message), 'finding')} from the first scan`;
  const kinds = NEWS.filter((news) => counts[news] > 0).map((news) => count(counts[news], news, news));
  return `${new Intl.ListFormat('en-GB').format(kinds)} ${totalOf(message) === 1 ? 'finding' : 'findings'}`;
}

export interface Links {
  inbox: string;
  finding(id: string): string;
}

export function linksOf(consoleUrl: string, { catalog }: Message): Links {
  const base = `${consoleUrl}/c/${encodeURIComponent(catalog.id)}`;
  return { inbox: `${base}/inbox`, finding: (id) => `${base}/findings/${encodeURIComponent(id)}` };
}

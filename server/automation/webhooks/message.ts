import * as z from 'zod';
import { count } from '@/engine/base/prose';
import { findingSchema } from '@/engine/findings/finding-schema';
import { fromJson } from '@/server/platform/db/storable';

const NEWS = ['new', 'regressed', 'worsened'] as const;

const newsSchema = findingSchema
  .pick({ id: true, detector: true, severity: true, title: true, summary: true, columns: true })
  .extend({
    news: z.enum(NEWS),
    asset: z.object({ urn: z.string(), name: z.string(), platform: z.string() }),
  });

/** Other people's programs read it, so only add fields. */
const messageSchema = z.object({
  /** A first scan is only counted, since everything in it is new. */
  type: z.enum(['findings', 'first-scan', 'test']),
  at: z.string(),
  catalog: z.object({ id: z.string(), name: z.string() }),
  scanId: z.number().nullable(),
  /** For the whole scan, whichever of them this message lists. */
  counts: z.record(z.enum(NEWS), z.number()),
  /** Worst first. */
  findings: z.array(newsSchema),
  part: z.number(),
  parts: z.number(),
});

export type FindingNews = z.output<typeof newsSchema>;
export type Message = z.output<typeof messageSchema>;

export const messageIn = (row: { message: unknown }): Message => fromJson(messageSchema, row.message);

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

import * as z from 'zod';
import { count } from '@/engine/base/prose';
import { findingSchema } from '@/engine/findings/finding-schema';
import type { Links } from '@/server/automation/links';
import { type Alert, lapsingSchema, scanFailedSchema } from '@/server/core/outbox/notice';
import type { Catalog } from '@/server/platform/db/generated/client';
import { fromJson } from '@/server/platform/db/storable';

const NEWS = ['new', 'regressed', 'worsened'] as const;

const newsSchema = findingSchema
  .pick({ id: true, detector: true, severity: true, title: true, summary: true, columns: true })
  .extend({
    news: z.enum(NEWS),
    asset: z.object({ urn: z.string(), name: z.string(), platform: z.string() }),
  });

/** Other people's programs read it, so only add fields, and give every type of message these. */
const commonSchema = z.object({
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

const messageSchema = z.discriminatedUnion('type', [
  /** A first scan is only counted, since everything in it is new. */
  commonSchema.extend({ type: z.enum(['findings', 'first-scan', 'test']) }),
  commonSchema.extend(scanFailedSchema.shape),
  commonSchema.extend(lapsingSchema.shape),
]);

export type FindingNews = z.output<typeof newsSchema>;
export type Message = z.output<typeof messageSchema>;

export const messageIn = (row: { message: unknown }): Message => fromJson(messageSchema, row.message);

/** The common fields, for a message that lists no findings. */
export function blankMessage({ id, name }: Catalog): z.output<typeof commonSchema> {
  return {
    at: new Date().toISOString(),
    catalog: { id, name },
    counts: { new: 0, regressed: 0, worsened: 0 },
    ...{ scanId: null, findings: [], part: 1, parts: 1 },
  };
}

export const totalOf = ({ counts }: Message): number => counts.new + counts.regressed + counts.worsened;

/** As in "2 new and 1 regressed findings". It holds no catalog text. */
export function headlineOf(message: Message | Alert): string {
  if (message.type === 'scan-failed') return 'The scheduled scan failed';
  if (message.type === 'lapsing')
    return `${count(message.total, 'exception is', 'exceptions are')} about to lapse`;
  const { type, counts } = message;
  if (type === 'test') return 'A test message';
  if (type === 'first-scan') return `${count(totalOf(message), 'finding')} from the first scan`;
  const kinds = NEWS.filter((news) => counts[news] > 0).map((news) => count(counts[news], news, news));
  return `${new Intl.ListFormat('en-GB').format(kinds)} ${totalOf(message) === 1 ? 'finding' : 'findings'}`;
}

/** The page on which its reader can act. */
export function nextStepOf(message: Message | Alert, links: Links): { label: string; url: string } {
  if (message.type === 'scan-failed') return { label: 'Open the schedule', url: links.automation };
  if (message.type !== 'lapsing') return { label: 'Open the inbox', url: links.inbox };
  return message.lapses.some(({ findingId }) => findingId === null)
    ? { label: 'Open the policy', url: links.policy }
    : { label: 'See what is dismissed', url: `${links.inbox}?status=dismissed` };
}

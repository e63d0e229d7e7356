import * as z from 'zod';
import { isRecord, pick } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { LineamentError } from '@/engine/base/errors';
import type { Reading } from './reading';
import type { Reply } from './tool';

export const PAGING = {
  limit: z.int().min(1).max(100).default(20).describe('The most members of each list on a page'),
  cursor: z
    .string()
    .max(100)
    .optional()
    .describe("The last page's nextCursor, with the same other arguments"),
  refresh: z.boolean().default(false).describe('Read the source again first'),
};

export const pageSchema = z.looseObject({
  answer: z.enum(['found', 'nothing', 'cannot-tell']),
  summary: z.string(),
  totals: z.record(z.string(), z.number()).describe('The whole length of each list'),
  nextCursor: z.string().nullable(),
  source: z.string(),
  readAt: z.string(),
});

interface Paging {
  limit: number;
  cursor?: string;
  /** The tool and its other arguments. */
  question: unknown;
}

export function pageOf(
  reading: Reading,
  reply: Reply,
  { limit, cursor, question }: Paging,
): z.output<typeof pageSchema> {
  const { answer, summary, facts, lists } = reply;
  const { context, source, readAt } = reading;
  // A cursor into another list would silently skip or repeat members.
  const stamp = digestOf(JSON.stringify([readAt, question])).slice(0, 8);
  const [, from, given] = /^(\d+)-(\w+)$/.exec(cursor || `0-${stamp}`) ?? [];
  if (given !== stamp)
    throw new LineamentError(
      'bad-input',
      'That cursor is for other arguments, or an earlier read. Start again without it.',
    );

  const end = Number(from) + limit;
  const entries = Object.entries(lists);
  const body = {
    ...facts,
    ...Object.fromEntries(entries.map(([name, list]) => [name, list.slice(Number(from), end)])),
  };
  const assets = [...textsIn(body, new Set())].flatMap((text) => context.catalog.byUrn.get(text) ?? []);
  return {
    ...{ answer, summary, ...body },
    totals: Object.fromEntries(entries.map(([name, { length }]) => [name, length])),
    nextCursor: entries.some(([, { length }]) => length > end) ? `${end}-${stamp}` : null,
    assets: [...new Set(assets)].map((asset) =>
      pick(context.summarize(asset), ['urn', 'name', 'platform', 'aliases', 'kind', 'presence', 'owners']),
    ),
    ...{ source, readAt },
  };
}

function textsIn(value: unknown, texts: Set<string>): Set<string> {
  if (typeof value === 'string') texts.add(value);
  else if (Array.isArray(value) || isRecord(value))
    for (const member of Object.values(value)) textsIn(member, texts);
  return texts;
}

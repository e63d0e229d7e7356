import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import { refuseIfNewer, releaseSchema } from '@/server/platform/db/release';
import { explainFileError } from '@/server/platform/file-errors';

// A backup is gzipped lines of JSON: a header, batches of rows, and an end. Rows are in Postgres's own text form,
// so a backup outlives the version of Postgres that made it.

export const FORMAT = 'lineament-backup';

const headerSchema = releaseSchema.extend({
  format: z.literal(FORMAT),
  createdAt: z.string(),
  secretKey: z.string().optional(),
});

const entrySchema = z.union([
  z.object({ table: z.string(), rows: z.array(z.string()) }),
  z.object({ sequence: z.string(), value: z.string() }),
  z.object({ end: z.record(z.string(), z.number()) }),
]);

export type Header = z.output<typeof headerSchema>;
export type Entry = z.output<typeof entrySchema>;

/** So that another kind of file is refused before much of it is in memory. */
const SIGNATURE = `{"format":"${FORMAT}"`;
const NOT_A_BACKUP = 'is not a Lineament backup';
const DAMAGED = 'is truncated or damaged';

export function refusal(path: string, cause = DAMAGED): LineamentError {
  return new LineamentError('bad-input', `${path} ${cause}. Nothing was changed.`);
}

export async function openBackup(path: string): Promise<{ header: Header; entries: AsyncIterable<Entry> }> {
  const lines = linesOf(path);
  const header = parse(path, headerSchema, (await lines.next()).value ?? '');
  refuseIfNewer(path, header);
  async function* entries(): AsyncIterable<Entry> {
    for await (const line of lines) yield parse(path, entrySchema, line);
  }
  return { header, entries: entries() };
}

function parse<Value>(path: string, schema: z.ZodType<Value>, line: string): Value {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    throw refusal(path);
  }
}

async function* linesOf(path: string): AsyncGenerator<string, void> {
  let rest = '';
  let isBackup = false;
  try {
    const text = pipeline(createReadStream(path), createGunzip(), () => {}).setEncoding('utf8');
    for await (const piece of text) {
      const lines = (piece as string).split('\n');
      lines[0] = rest + lines[0];
      isBackup ||= lines[0].startsWith(SIGNATURE);
      if (!isBackup && lines[0].length >= SIGNATURE.length) break;
      rest = lines.pop() ?? '';
      if (isBackup) yield* lines;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) explainFileError(path, error);
    throw refusal(path, isBackup ? DAMAGED : `${NOT_A_BACKUP}, or ${DAMAGED}`);
  }
  if (!isBackup) throw refusal(path, NOT_A_BACKUP);
}

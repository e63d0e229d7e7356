import { access, constants, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { LineamentError } from '@/engine/base/errors';
import { inTransaction } from '@/server/platform/db/migrate';
import { requireRelease, type Store, withStoredData } from '@/server/platform/db/stored-data';
import { replaceFile } from '@/server/platform/disk';
import { explainFileError } from '@/server/platform/file-errors';
import { type Entry, FORMAT, type Header } from './backup-file';
import { isKeyOf, keyOf } from './key';
import { dumpTables } from './tables';

export interface BackedUp {
  createdAt: string;
  holdsKey: boolean;
  /** By table. */
  rows: Record<string, number>;
}

/** Reads one moment of the database, without migrating it, so that it also serves before an upgrade. */
export async function backUp(
  store: Store,
  path: string,
  { replace = false, withKey = false }: { replace?: boolean; withKey?: boolean },
): Promise<BackedUp> {
  await checkDestination(path, replace);
  return withStoredData(store, (pool) =>
    inTransaction(pool, async (client) => {
      await client.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
      const release = await requireRelease(client, store);
      const secretKey = withKey ? keyOf(store) : undefined;
      if (withKey && !(await isKeyOf(client, store, secretKey))) {
        throw new LineamentError(
          'bad-input',
          "--with-key needs the console's secret key, and that is not here. Set LINEAMENT_SECRET_KEY as the console has it.",
        );
      }
      const createdAt = new Date().toISOString();
      const rows = {};
      await save(path, { format: FORMAT, ...release, createdAt, secretKey }, dumpTables(client, rows));
      return { createdAt, holdsKey: withKey, rows };
    }),
  );
}

async function checkDestination(path: string, replace: boolean): Promise<void> {
  const existing = await stat(path).catch(() => null);
  if (existing && !existing.isFile()) throw new LineamentError('bad-input', `${path} is not a file.`);
  if (existing && !replace)
    throw new LineamentError('conflict', `${path} exists. Choose another name, or pass --replace.`);
  await access(dirname(path), constants.W_OK).catch((error) => explainFileError(dirname(path), error));
}

/** The file appears whole or not at all, and only its owner can read it. */
async function save(path: string, header: Header, entries: AsyncIterable<Entry>): Promise<void> {
  async function* lines(): AsyncIterable<string> {
    yield `${JSON.stringify(header)}\n`;
    for await (const entry of entries) yield `${JSON.stringify(entry)}\n`;
  }
  const packed = pipeline(Readable.from(lines()), createGzip(), () => {});
  await replaceFile(path, packed, 0o600).catch((error) => explainFileError(path, error));
}

import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LineamentError } from '@/engine/base/errors';
import type { Reading } from '@/engine/risk/files/format';
import { openSource } from '@/engine/risk/files/open';
import { type Database, isOutOfMemory } from '@/engine/risk/table/host';
import type { Source } from '@/engine/risk/table/source';
import { removingAfter } from '@/server/platform/temporary';
import { openLocalFile } from './local-file';
import { openNativeDatabase } from './native-database';
import { openParquet } from './parquet-source';

/** Opens a file in native DuckDB for the length of a task, and leaves nothing behind. */
export async function withSource<Result>(
  path: string,
  reading: Reading,
  task: (source: Source, database: Database) => Promise<Result>,
): Promise<Result> {
  const scratch = await mkdtemp(join(tmpdir(), 'lineament-measure-'));
  return removingAfter(scratch, async () => {
    const file = await openLocalFile(path, scratch);
    // DuckDB starts on its own threads while this one looks at the file.
    const starting = openNativeDatabase(join(scratch, 'spill'));
    try {
      return await task(await openSource(file, reading, { database: starting, openParquet }), await starting);
    } catch (error) {
      if (!isOutOfMemory(error)) throw error;
      throw new LineamentError('bad-input', `${path} needs more memory than this machine has.`);
    } finally {
      (await starting).close();
    }
  });
}

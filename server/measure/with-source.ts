import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LineamentError } from '@/engine/errors';
import { readLayout } from '@/engine/measure/csv/layout';
import { isParquet, readHead } from '@/engine/measure/csv/text';
import { CsvSource } from '@/engine/measure/table/csv-source';
import { type Database, isOutOfMemory } from '@/engine/measure/table/host';
import type { Source } from '@/engine/measure/table/source';
import { openLocalFile } from './local-file';
import { openNativeDatabase } from './native-database';
import { openParquet } from './parquet-source';
import { removingAfter } from './temporary';

/** Opens a CSV or Parquet file in native DuckDB for the length of a task, and leaves nothing behind. */
export async function withSource<Result>(
  path: string,
  task: (source: Source, database: Database) => Promise<Result>,
): Promise<Result> {
  const scratch = await mkdtemp(join(tmpdir(), 'lineament-measure-'));
  return removingAfter(scratch, async () => {
    const file = await openLocalFile(path, scratch);
    // DuckDB starts on its own threads while this one looks at the file.
    const starting = openNativeDatabase(join(scratch, 'spill'));
    try {
      const head = await readHead(file);
      const layout = isParquet(head) ? null : readLayout(path, head);
      const database = await starting;
      return await task(
        layout ? new CsvSource(database, file, layout) : await openParquet(database, file),
        database,
      );
    } catch (error) {
      if (!isOutOfMemory(error)) throw error;
      throw new LineamentError('bad-input', `${path} needs more memory than this machine has.`);
    } finally {
      (await starting).close();
    }
  });
}

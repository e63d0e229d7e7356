import { LineamentError } from '@/engine/base/errors';
import type { Database, TableFile } from '../table/host';
import { RecordSource } from '../table/record-source';
import type { Source } from '../table/source';
import { openCsv } from './csv';
import type { Reading } from './format';
import { badFile, containerOf, readHead } from './head';
import { through } from './streams';

export interface Host {
  /** A promise, so that DuckDB can start while the file is looked at. */
  database: Database | Promise<Database>;
  openParquet(database: Database, file: TableFile): Promise<Source>;
}

/** Opens a CSV file, a workbook or a Parquet file, packed with gzip or not. */
export async function openSource(given: TableFile, reading: Reading, host: Host): Promise<Source> {
  const givenHead = await readHead(given);
  const file = containerOf(givenHead) === 'gzip' ? await given.saveCopy('unpacked', unpack(given)) : given;
  const head = file === given ? givenHead : await readHead(file);
  const container = containerOf(head);
  if (container === 'gzip') throw badFile(file.name, 'is compressed twice. Unpack it first');
  if (container === 'ole')
    throw badFile(
      file.name,
      'is an old Excel workbook, or has a password. Save it as .xlsx or CSV, without one',
    );
  if (reading.sheet !== undefined && container !== 'zip')
    throw badFile(file.name, 'is not a workbook, so it has no sheets');
  if (container === 'parquet') return host.openParquet(await host.database, file);
  const content =
    container === 'zip'
      ? await (await import('./workbook')).openWorkbook(file, reading.sheet)
      : await openCsv(file, head, reading);
  return new RecordSource(await host.database, file, content);
}

async function* unpack(file: TableFile): AsyncGenerator<Uint8Array> {
  try {
    yield* through(file.chunks(), new DecompressionStream('gzip'));
  } catch (error) {
    if (error instanceof LineamentError) throw error;
    throw badFile(file.name, 'is a gzip file that is damaged or cut short');
  }
}

import { LineamentError } from '@/engine/base/errors';
import { type FileFormat, PLAIN_CSV } from '@/engine/risk/files/format';
import { through } from '@/engine/risk/files/streams';
import { type Rows, writeRows } from '@/engine/risk/files/write';

/** How to write rows to `path`: as its name says, and in all else as the file that was read. */
export function writerFor(path: string, read: FileFormat): (rows: Rows) => AsyncIterable<Uint8Array> {
  const name = path.toLowerCase().replace(/\.gz$/, '');
  if (/\.(parquet|xls[bm]?|ods)$/.test(name))
    throw new LineamentError(
      'bad-input',
      `${path} is not named like a CSV file or an .xlsx workbook, which are what can be written.`,
    );
  const format = formatFor(name, read);
  return (rows) =>
    /\.gz$/i.test(path)
      ? through(writeRows(rows, format), new CompressionStream('gzip'))
      : writeRows(rows, format);
}

function formatFor(name: string, read: FileFormat): FileFormat {
  if (read.kind === 'csv')
    return name.endsWith('.xlsx') ? { kind: 'workbook', sheet: '', cellTypes: [], numberFormats: [] } : read;
  if (name.endsWith('.tsv')) return { ...PLAIN_CSV, delimiter: '\t' };
  return /\.(csv|txt)$/.test(name) ? PLAIN_CSV : read;
}

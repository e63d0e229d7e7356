import { LineamentError } from '@/engine/base/errors';
import { splitText } from '../csv/delimiter';
import { findLayout, SAMPLE_ROWS } from '../csv/layout';
import { type CsvRecord, RecordSplitter } from '../csv/records';
import { decode, decodeHead } from '../csv/text';
import type { OnProgress } from '../progress';
import type { TableFile } from '../table/host';
import type { RecordFile } from '../table/record-source';
import { ENCODINGS, isUnicode, type Reading } from './format';
import type { Head } from './head';

/** What a UTF-8 accent or quotation mark turns into when it is read as Windows-1252. */
const MISREAD_UTF8 = /Ã[¡-¿]|â€/;

export async function openCsv(file: TableFile, head: Head, reading: Reading): Promise<RecordFile> {
  const { text, encoding, hasBom } = await decodeHead(file, head, reading.encoding);
  const { records: first, ...separator } = splitText(
    file.name,
    text,
    head.isWhole,
    SAMPLE_ROWS,
    reading.delimiter,
  );
  if (first.length === 0 && !head.isWhole)
    throw new LineamentError(
      'bad-input',
      `${file.name} has no complete row near its start. Is a quote left open on line 1?`,
    );
  const layout = findLayout(file.name, first);
  const encodingName = ENCODINGS[encoding] ?? encoding;
  let misreadLine: number | undefined;

  async function* records(onProgress?: OnProgress): AsyncGenerator<CsvRecord[]> {
    const splitter = new RecordSplitter(file.name, separator.delimiter);
    const onInvalid = (): Error =>
      splitter.fault(
        `or one below it is not ${encodingName}. State the file's encoding, or save it again in one`,
      );
    const watched = { name: file.name, chunks: () => withProgress(file, onProgress) };
    for await (const piece of decode(watched, encoding, onInvalid)) {
      const batch = [...splitter.split(piece, false)];
      if (!isUnicode(encoding))
        misreadLine ??= batch.find(({ cells }) => cells.some((cell) => MISREAD_UTF8.test(cell)))?.line;
      yield batch;
    }
    yield [...splitter.split('', true)];
  }

  // DuckDB takes a quote after two spaces for part of the value, and does not look at the header's bytes.
  const isPlain = encoding === 'utf-8' && layout.headerLine === 1 && !/ {2}"|\ufffd./s.test(text);
  return {
    name: file.name,
    format: { kind: 'csv', encoding, hasBom, ...separator },
    layout,
    plainDelimiter: isPlain ? separator.delimiter : undefined,
    records,
    notes: () =>
      [
        !reading.encoding &&
          !isUnicode(encoding) &&
          `The file is not UTF-8, and was read as ${encodingName}. State its encoding if that is wrong.`,
        misreadLine &&
          `Line ${misreadLine} seems to be UTF-8 after all, so the file mixes encodings, and an accented value may count as two. Save it again in one.`,
      ].filter((note) => typeof note === 'string'),
  };
}

async function* withProgress(file: TableFile, onProgress?: OnProgress): AsyncGenerator<Uint8Array> {
  let done = 0;
  for await (const chunk of file.chunks()) {
    await onProgress?.({ label: 'Checking each line', fraction: done / file.size });
    done += chunk.length;
    yield chunk;
  }
}

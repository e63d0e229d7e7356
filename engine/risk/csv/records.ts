import { LineamentError } from '@/engine/base/errors';

export interface CsvRecord {
  /** Where it starts, counted from 1 as an editor does. */
  line: number;
  cells: string[];
}

/** In characters. No table has such a row, so it is the sign of a quote left open. */
export const MAX_RECORD_LENGTH = 1_000_000;

const OPENING_QUOTE = / *"/y;

/**
 * Splits CSV text that arrives in pieces. DuckDB reads the files that follow the standard; this reads the rest,
 * and finds the line at fault. The libraries either reject `5'10"` or let a stray quote swallow rows in silence.
 */
export class RecordSplitter {
  private rest = '';
  private line = 1;
  private readonly cellEnd: RegExp;

  constructor(
    private readonly fileName: string,
    private readonly delimiter: string,
  ) {
    this.cellEnd = new RegExp(`[\\n\\u{${delimiter.codePointAt(0)?.toString(16)}}]`, 'gu');
  }

  /** The records that `piece` completes. */
  *split(piece: string, isLast: boolean): Generator<CsvRecord> {
    // A carriage return at the end may be half of a line end, so it waits for the next piece.
    let text = this.rest + piece;
    if (text.includes('\r')) text = text.replace(isLast ? /\r\n?/g : /\r\n|\r(?!$)/g, '\n');
    if (isLast && text !== '' && !text.endsWith('\n')) text += '\n';
    let start = 0;
    for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', start)) {
      const line = text.slice(start, end);
      const record = line.includes('"')
        ? this.readQuoted(text, start)
        : { cells: line.split(this.delimiter), end };
      if (!record) break;
      if (record.end - start > MAX_RECORD_LENGTH) throw this.tooLong();
      yield { line: this.line, cells: record.cells };
      this.line += record.end === end ? 1 : text.slice(start, record.end).split('\n').length;
      start = record.end + 1;
    }
    this.rest = text.slice(start);
    if (this.rest.length > MAX_RECORD_LENGTH) throw this.tooLong();
    if (isLast && this.rest !== '') throw this.fault('opens a quote that is never closed');
  }

  /** Null if the text ends before the record does. */
  private readQuoted(text: string, start: number): { cells: string[]; end: number } | null {
    const cells: string[] = [];
    for (let at = start; ; ) {
      OPENING_QUOTE.lastIndex = at;
      const inside = OPENING_QUOTE.test(text) ? OPENING_QUOTE.lastIndex : null;
      const close = inside === null ? at : closingQuote(text, inside);
      const end = close === -1 ? -1 : this.endOfCell(text, close);
      if (end === -1) return null;
      if (inside !== null && text.slice(close + 1, end).trim() === '')
        cells.push(text.slice(inside, close).replaceAll('""', '"'));
      // Quotes that do not wrap the cell are part of it, as in `"Big" Al`, unless they hide where it ends.
      else if (this.endOfCell(text, at) === end) cells.push(text.slice(at, end));
      else
        throw this.fault('has a quote that does not end with its cell. Inside quotes, write a quote twice');
      if (text[end] === '\n') return { cells, end };
      at = end + 1;
    }
  }

  private endOfCell(text: string, from: number): number {
    this.cellEnd.lastIndex = from;
    return this.cellEnd.test(text) ? this.cellEnd.lastIndex - 1 : -1;
  }

  private tooLong(): LineamentError {
    return this.fault('starts a row of over a million characters. Is a quote left open?');
  }

  /** An error about the record that is being read. */
  fault(cause: string): LineamentError {
    return faultAt(this.fileName, this.line, cause);
  }
}

/** An error that names a line, and never what is on it. */
export function faultAt(fileName: string, line: number, cause: string): LineamentError {
  return new LineamentError(
    'bad-input',
    `${fileName}: line ${line} ${cause}${cause.endsWith('?') ? '' : '.'}`,
  );
}

function closingQuote(text: string, from: number): number {
  let at = text.indexOf('"', from);
  while (at !== -1 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

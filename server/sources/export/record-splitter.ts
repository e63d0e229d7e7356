import { UnreadableFile } from './unreadable-file';

const [NEWLINE, SPACE, QUOTE, COMMA, BACKSLASH] = [10, 32, 34, 44, 92];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];

/** A table that is 1 for the given bytes. */
const tableOf = (...bytes: number[]): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(bytes.includes(byte)));
const STOPS_IN_STRING = tableOf(NEWLINE, QUOTE, BACKSLASH);
const STOPS_OUTSIDE = tableOf(NEWLINE, QUOTE, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT);

const FOREIGN_STARTS: Record<string, string> = {
  '<': 'HTML or XML',
  '`': 'a Markdown fence',
  '/': 'a comment',
  '#': 'a comment',
};

const MAX_RECORD_BYTES = 256 * 2 ** 20;

/**
 * Cuts a stream of UTF-8 into top-level records without parsing them, so that native `JSON.parse`
 * does the work and only one record is in memory. It takes a JSON array, JSON Lines, or
 * pretty-printed objects in a row. Streaming JSON libraries parse in JavaScript, several times slower.
 */
export class RecordSplitter {
  private state: 'start' | 'in-array' | 'after-array' | 'sequence' = 'start';
  /** In JSON Lines a line's end closes a record, so that one broken line spoils no other. */
  private isLineDelimited: boolean | undefined;
  private line = 1;
  private recordLine = 0;
  private isInRecord = false;
  /** Text between objects, such as a log line. It ends with its line. */
  private isStrayLine = false;
  private depth = 0;
  private isInString = false;
  private isEscaped = false;
  private pending: Buffer[] = [];
  private pendingBytes = 0;

  /** `takeLine` is offered each line that looks like one whole record, and returns false if it is not. */
  constructor(
    private readonly onRecord: (bytes: Buffer, line: number) => void,
    private readonly takeLine: (bytes: Buffer, line: number) => boolean = () => false,
  ) {}

  write(chunk: Buffer): void {
    let at = 0;
    let lineEnd = 0;
    while (at < chunk.length) {
      const isAtStart = !this.isInRecord;
      if (isAtStart) at = this.findRecord(chunk, at);
      if (!this.isInRecord) return;
      // Each line is offered once, so that a file of one long line is not searched again for every record.
      if (isAtStart && lineEnd !== -1 && at >= lineEnd) {
        lineEnd = chunk.indexOf(NEWLINE, at);
        const taken = this.offerLine(chunk, at, lineEnd);
        at += taken;
        if (taken > 0) continue;
      }
      const end = this.isStrayLine ? chunk.indexOf(NEWLINE, at) : this.findEnd(chunk, at);
      if (end === -1) {
        this.hold(chunk.subarray(at));
        return;
      }
      const tail = chunk.subarray(at, end);
      this.emit(this.pending.length === 0 ? tail : Buffer.concat([...this.pending, tail]));
      at = end;
    }
  }

  end(): void {
    if (this.state === 'start') throw new UnreadableFile('is empty');
    if (this.isInRecord) {
      throw new UnreadableFile(`is truncated: the record that starts on line ${this.recordLine} never ends`);
    }
    if (this.state === 'in-array') {
      throw new UnreadableFile(`is truncated: it ends on line ${this.line}, before its closing bracket`);
    }
  }

  /** Where a record has a line to itself, no byte of it need be looked at here. Returns how many were taken. */
  private offerLine(chunk: Buffer, from: number, lineEnd: number): number {
    let end = lineEnd;
    while (end > from && (chunk[end - 1] === COMMA || (chunk[end - 1] ?? 0) <= SPACE)) end--;
    const isBraced = end > from && chunk[from] === OPEN_OBJECT && chunk[end - 1] === CLOSE_OBJECT;
    if (!isBraced || !this.takeLine(chunk.subarray(from, end), this.recordLine)) return 0;
    this.isInRecord = false;
    return end - from;
  }

  /** Skips what lies between records. */
  private findRecord(chunk: Buffer, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at] ?? 0;
      if (byte === NEWLINE) this.line++;
      if (byte <= SPACE || (byte === COMMA && this.state !== 'start')) continue;
      if (this.state === 'in-array' && byte === CLOSE_ARRAY) {
        this.state = 'after-array';
      } else if (this.state === 'start' || this.state === 'after-array') {
        this.open(byte);
        if (byte === OPEN_OBJECT) return this.begin(at);
      } else {
        this.isStrayLine = this.state === 'sequence' && byte !== OPEN_OBJECT;
        return this.begin(at);
      }
    }
    return chunk.length;
  }

  private open(byte: number): void {
    if (byte === OPEN_ARRAY) this.state = 'in-array';
    else if (this.state === 'after-array') {
      throw new UnreadableFile(`is not valid JSON: text follows its closing bracket, on line ${this.line}`);
    } else if (byte === OPEN_OBJECT) this.state = 'sequence';
    else
      throw new UnreadableFile(
        `is not JSON: it starts with ${FOREIGN_STARTS[String.fromCharCode(byte)] ?? 'plain text'}, where a DataHub export starts with [ or {`,
      );
  }

  private begin(at: number): number {
    this.isInRecord = true;
    this.recordLine = this.line;
    return at;
  }

  /** The index just past the record, or -1 when it goes on into the next chunk. */
  private findEnd(chunk: Buffer, from: number): number {
    // Locals, because this loop sees every byte of the file.
    let { depth, isInString } = this;
    const { length } = chunk;
    let at = this.isEscaped && chunk[from] !== NEWLINE ? from + 1 : from;
    for (; at < length; at++) {
      const stops = isInString ? STOPS_IN_STRING : STOPS_OUTSIDE;
      while (at < length && stops[chunk[at] as number] === 0) at++;
      if (at === length) break;
      const byte = chunk[at];
      if (byte === NEWLINE) {
        if (depth === 0 || this.endsAtLineBreak(chunk, from, at)) return at;
        this.line++;
        // No JSON string spans lines, so a lost quote spoils only its own record.
        isInString = false;
      } else if (isInString) {
        if (byte === QUOTE) isInString = false;
        else if (byte === BACKSLASH && chunk[at + 1] !== NEWLINE) at++;
      } else if (byte === QUOTE) {
        isInString = true;
      } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        depth++;
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
        if (depth === 0 && (at > from || this.pendingBytes > 0)) return at;
        if (--depth <= 0) return at + 1;
      } else if (byte === COMMA && depth === 0) {
        return at;
      }
    }
    Object.assign(this, { depth, isInString, isEscaped: at > length });
    return -1;
  }

  private endsAtLineBreak(chunk: Buffer, from: number, at: number): boolean {
    if (this.state !== 'sequence') return false;
    // A pretty-printed object starts with a brace alone on its line.
    this.isLineDelimited ??=
      Buffer.concat([...this.pending, chunk.subarray(from, at)])
        .toString()
        .trim() !== '{';
    return this.isLineDelimited;
  }

  private hold(piece: Buffer): void {
    this.pending.push(piece);
    this.pendingBytes += piece.length;
    if (this.pendingBytes > MAX_RECORD_BYTES) {
      throw new UnreadableFile(`has a record on line ${this.recordLine} that is over 256 MB, or never ends`);
    }
  }

  private emit(record: Buffer): void {
    this.isInRecord = this.isInString = this.isEscaped = false;
    this.depth = this.pendingBytes = 0;
    if (this.pending.length > 0) this.pending = [];
    this.onRecord(record, this.recordLine);
  }
}

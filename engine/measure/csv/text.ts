import { LineamentError } from '@/engine/errors';

export interface ReadableFile {
  /** For messages. */
  name: string;
  /** Reads from the start each time. */
  chunks(): AsyncIterable<Uint8Array>;
}

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

/** The start of a file, or all of a small one. */
export interface Head {
  bytes: Uint8Array;
  isWhole: boolean;
}

const HEAD_BYTES = 1 << 20;
const PARQUET = /^PAR1[^,;|\t\r\n -~]/;

/** Matched against a file's first bytes. */
const NOT_TEXT: [RegExp, string][] = [
  [
    /^(PK.{0,8}\0|\u00d0\u00cf.\u00e0)/s,
    'is an Excel workbook or a zip archive. Save it as CSV: in Excel, choose File, Save As, CSV UTF-8',
  ],
  [/^.\u008b.[^ -~]/s, 'is compressed with gzip. Unpack it first'],
  [/^%PDF-/, 'is a PDF, not a CSV file'],
  [/^(\u00ff\u00fe\0\0|\0\0)/, 'is not text in UTF-8, UTF-16 or Windows-1252'],
];

export async function readHead(file: ReadableFile): Promise<Head> {
  const bytes = new Uint8Array(HEAD_BYTES);
  let length = 0;
  for await (const chunk of file.chunks()) {
    const taken = chunk.subarray(0, HEAD_BYTES - length);
    bytes.set(taken, length);
    length += taken.length;
    if (taken.length < chunk.length) return { bytes, isWhole: false };
  }
  return { bytes: bytes.subarray(0, length), isWhole: true };
}

export function isParquet(head: Head): boolean {
  return PARQUET.test(signatureOf(head));
}

/** Decodes the head, or says what the file is instead of CSV. */
export function decodeHead(fileName: string, head: Head): { text: string; encoding: Encoding } {
  const refuse = (cause: string): LineamentError => new LineamentError('bad-input', `${fileName} ${cause}.`);
  const signature = signatureOf(head);
  const [, cause] = NOT_TEXT.find(([pattern]) => pattern.test(signature)) ?? [];
  if (cause) throw refuse(cause);
  const encoding = utf16Of(signature) ?? (isUtf8(head) ? 'utf-8' : 'windows-1252');
  // Streamed, because the one-shot path of some Node.js versions reads Windows-1252 as Latin-1.
  const text = new TextDecoder(encoding).decode(head.bytes, { stream: true });
  if (/^\s*(\[\s*)?\{\s*"/.test(text)) throw refuse('is JSON, not a CSV file');
  if (/^\s*<(\?xml|!doctype|html|table)\b/i.test(text))
    throw refuse('is a web page or XML. Open it in a spreadsheet, and save it as CSV');
  if (/[^\P{Cc}\0\t\r\n]/u.test(text.slice(0, signature.length))) throw refuse('is not a text file');
  return { text, encoding };
}

/** Thrown where a file that began as UTF-8 turns out not to be. */
export class NotUtf8 extends Error {}

export async function* decode(file: ReadableFile, encoding: Encoding): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: encoding === 'utf-8' });
  const read = (chunk?: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new NotUtf8();
    }
  };
  for await (const chunk of file.chunks()) yield read(chunk);
  yield read();
}

function signatureOf({ bytes }: Head): string {
  return String.fromCharCode(...bytes.subarray(0, 16));
}

/** By its byte order mark, or by the zero beside each Latin letter. */
function utf16Of(signature: string): Encoding | null {
  if (/^(\u00ff\u00fe|.\0.\0)/s.test(signature)) return 'utf-16le';
  return /^(\u00fe\u00ff|\0.\0.)/s.test(signature) ? 'utf-16be' : null;
}

function isUtf8({ bytes, isWhole }: Head): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: !isWhole });
    return true;
  } catch {
    return false;
  }
}

import iconv from 'iconv-lite';
import { LineamentError } from '@/engine/base/errors';
import { ENCODINGS } from '../files/format';
import { badFile, type Head, type ReadableFile, readHead } from '../files/head';

const EVIDENCE_BYTES = 1 << 16;
/** Names and currency signs say little about a language, and of the code pages that fit them this is by far the commonest. */
const PRIORS: Record<string, number> = { 'windows-1252': 2 };
const CANDIDATES = {
  detectEncodings: ['ascii', 'utf-32-le', ...Object.keys(ENCODINGS)],
  minimumThreshold: 0,
};

const NOT_CSV: [RegExp, string][] = [
  [/^%PDF-/, 'is a PDF, not a CSV file'],
  [/^\s*(\[\s*)?\{\s*"/, 'is JSON, not a CSV file'],
  [
    /^\s*<(\?xml|!doctype|html|table)\b/i,
    'is a web page or XML. Open it in a spreadsheet, and save it as CSV',
  ],
  [/^.{0,15}[^\P{Cc}\0\t\r\n]/su, 'is not a text file'],
];

export interface HeadText {
  text: string;
  encoding: string;
  hasBom: boolean;
}

/** Decodes a file's head, or says what the file is instead of CSV. */
export async function decodeHead(file: ReadableFile, head: Head, stated?: string): Promise<HeadText> {
  const encoding = stated?.toLowerCase() ?? (await detectEncoding(file));
  if (!iconv.encodingExists(encoding))
    throw new LineamentError(
      'bad-input',
      `There is no encoding called "${stated}". Try utf-8 or windows-1252.`,
    );
  const marked = iconv.decode(head.bytes, encoding, { stripBOM: false });
  const text = marked.replace(/^\ufeff/, '');
  const [, cause] = NOT_CSV.find(([pattern]) => pattern.test(text)) ?? [];
  if (cause) throw badFile(file.name, cause);
  return { text, encoding, hasBom: text !== marked };
}

/** Throws `onInvalid()` at bytes that mean nothing in the encoding. */
export async function* decode(
  file: ReadableFile,
  encoding: string,
  onInvalid: () => Error,
): AsyncGenerator<string> {
  const decoder = iconv.getDecoder(encoding, { fatal: true });
  const read = (chunk?: Uint8Array): string => {
    try {
      return (chunk ? decoder.write(chunk) : decoder.end()) ?? '';
    } catch {
      throw onInvalid();
    }
  };
  for await (const chunk of file.chunks()) yield read(chunk);
  yield read();
}

async function detectEncoding(file: ReadableFile): Promise<string> {
  const { bytes } = await readHead({ ...file, chunks: () => fromEndOfAscii(file) }, EVIDENCE_BYTES);
  if (bytes.length === 0) return 'utf-8';
  const { detectAll } = await import('jschardet');
  const [best] = detectAll(bytes, CANDIDATES)
    .map(({ encoding, confidence }) => {
      const name = encoding?.toLowerCase() ?? 'ascii';
      return { name, score: confidence * (PRIORS[name] ?? 1) };
    })
    .sort((a, b) => b.score - a.score);
  return !best || best.name === 'ascii' ? 'utf-8' : best.name;
}

/** ASCII is the same in every code page, so the evidence starts where it ends, however late that is. */
async function* fromEndOfAscii(file: ReadableFile): AsyncGenerator<Uint8Array> {
  let hasBegun = false;
  for await (const chunk of file.chunks()) {
    const at: number = hasBegun ? 0 : endOfAscii(chunk);
    hasBegun ||= at < chunk.length;
    // A round offset keeps the words before it, and the pairs of UTF-16.
    if (hasBegun) yield chunk.subarray(at - (at % 1024));
  }
}

/** A zero ends it too, as it stands beside each Latin letter in UTF-16. */
function endOfAscii(bytes: Uint8Array): number {
  // Four bytes at a time, since most files are ASCII to the end. Taking 1 from a zero sets its top bit.
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  for (; at + 4 <= bytes.length; at += 4) {
    const word = words.getInt32(at, true);
    if (((word - 0x01010101) | word) & 0x80808080) break;
  }
  while (at < bytes.length && (bytes[at] ?? 0) > 0 && (bytes[at] ?? 0) < 0x80) at++;
  return at;
}

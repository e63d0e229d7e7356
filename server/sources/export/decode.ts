import { isUtf8 } from 'node:buffer';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { UnreadableFile } from './unreadable-file';

export type Chunks = AsyncIterable<Buffer>;

export const CHUNK_BYTES = 1 << 20;
const SIGNATURE_BYTES = 4;
/** The console packs an upload once more. */
const MAX_PACKINGS = 2;

/** Turns a file's bytes into UTF-8 without a byte order mark, unpacking gzip and converting UTF-16. */
export async function* toUtf8(chunks: Chunks, packings = 0): Chunks {
  const { head, whole } = await peek(chunks);
  const signature = head.toString('hex', 0, SIGNATURE_BYTES);
  // A gzip file can be made to unpack into itself.
  if (signature.startsWith('1f8b') && packings === MAX_PACKINGS)
    throw new UnreadableFile('is packed more than twice');
  if (signature.startsWith('1f8b')) yield* toUtf8(gunzip(whole), packings + 1);
  else if (signature.startsWith('504b'))
    throw new UnreadableFile('is a zip archive or a spreadsheet, not JSON');
  else if (/^(fffe0000|0000)/.test(signature)) throw new UnreadableFile('is not text in UTF-8 or UTF-16');
  // JSON starts with an ASCII character, so a zero byte beside it gives away UTF-16 that has no mark.
  else if (/^(fffe|..00)/.test(signature)) yield* transcode(whole, 'utf-16le');
  else if (/^(feff|00)/.test(signature)) yield* transcode(whole, 'utf-16be');
  else yield* signature.startsWith('efbbbf') ? skip(whole, 3) : whole;
}

const windows1252 = new TextDecoder('windows-1252');

/** Bytes that are not UTF-8 come from a Windows editor's "ANSI". Replacing them would corrupt names. */
export function textOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  // Streamed, because the one-shot path of some Node.js versions reads it as Latin-1 and loses the euro sign.
  return windows1252.decode(bytes, { stream: true });
}

/** `head` is the first chunk of `whole`, and long enough to hold a signature. */
async function peek(chunks: Chunks): Promise<{ head: Buffer; whole: Chunks }> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < SIGNATURE_BYTES) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): Chunks {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, whole: whole() };
}

async function* skip(chunks: Chunks, bytes: number): Chunks {
  let start = bytes;
  for await (const chunk of chunks) {
    yield chunk.subarray(start);
    start = 0;
  }
}

async function* transcode(chunks: Chunks, encoding: string): Chunks {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

async function* gunzip(chunks: Chunks): Chunks {
  try {
    // A failure anywhere in the pipeline surfaces through the stream that is being read.
    yield* pipeline(Readable.from(chunks), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } catch (error) {
    const isZlibError = (error as NodeJS.ErrnoException).code?.startsWith('Z_');
    throw isZlibError ? new UnreadableFile('is a gzip file that is truncated or damaged') : error;
  }
}

import { LineamentError } from '@/engine/base/errors';

export interface ReadableFile {
  /** For messages. */
  name: string;
  /** Reads from the start each time. */
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** The start of a file, or all of a small one. */
export interface Head {
  bytes: Uint8Array;
  isWhole: boolean;
}

const HEAD_BYTES = 1 << 20;
export const SIGNATURE_BYTES = 16;

const SIGNATURES = [
  ['parquet', /^PAR1[^,;|\t\r\n -~]/],
  ['zip', /^PK.{0,8}\0/s],
  ['gzip', /^.\u008b.[^ -~]/s],
  ['ole', /^\u00d0\u00cf.\u00e0/s],
] as const;

export type Container = (typeof SIGNATURES)[number][0];

export async function readHead(file: ReadableFile, size = HEAD_BYTES): Promise<Head> {
  const bytes = new Uint8Array(size);
  let length = 0;
  for await (const chunk of file.chunks()) {
    const taken = chunk.subarray(0, size - length);
    bytes.set(taken, length);
    length += taken.length;
    if (taken.length < chunk.length) return { bytes, isWhole: false };
  }
  return { bytes: bytes.subarray(0, length), isWhole: true };
}

/** By its first bytes, since a file's name often lies. */
export function containerOf({ bytes }: Pick<Head, 'bytes'>): Container | undefined {
  const signature = String.fromCharCode(...bytes.subarray(0, SIGNATURE_BYTES));
  return SIGNATURES.find(([, pattern]) => pattern.test(signature))?.[0];
}

export function badFile(name: string, cause: string): LineamentError {
  return new LineamentError('bad-input', `${name} ${cause}.`);
}

import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { LineamentError } from '@/engine/base/errors';
import type { Caller } from '@/server/core/caller';
import { writeBlob } from '@/server/platform/blob-store';
import { cutProfileValues } from '@/server/sources/export/cut-profile-values';
import { toUtf8 } from '@/server/sources/export/decode';
import { UnreadableFile } from '@/server/sources/export/unreadable-file';

/** Streams a file into the database, gzipped and without the cell values of its profiles. Returns the id to import it by. */
export async function receiveUpload(
  { db }: Caller,
  { name, body }: { name: string; body: Readable },
): Promise<string> {
  // A broken upload surfaces through the stream that is being read.
  const packed = pipeline(Readable.from(cutProfileValues(toUtf8(body))), createGzip({ level: 1 }), () => {});
  try {
    return await writeBlob(db, { name, catalogId: null }, packed);
  } catch (error) {
    throw error instanceof UnreadableFile
      ? new LineamentError('bad-input', `${name} ${error.message}.`)
      : error;
  }
}

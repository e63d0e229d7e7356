import { pipeline, type Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import type { Caller } from '@/server/core/caller';
import { writeBlob } from '@/server/platform/blob-store';

/** Streams a file into the database, gzipped, and returns the id to import it by. */
export function receiveUpload(
  { db }: Caller,
  { name, body }: { name: string; body: Readable },
): Promise<string> {
  // A broken upload surfaces through the stream that is being read.
  return writeBlob(
    db,
    { name, catalogId: null },
    pipeline(body, createGzip({ level: 1 }), () => {}),
  );
}

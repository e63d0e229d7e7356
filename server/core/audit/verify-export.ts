import { isRecord } from '@/engine/base/collections';
import { type Chunks, textOf, toUtf8 } from '@/server/sources/export/decode';
import { RecordSplitter } from '@/server/sources/export/record-splitter';
import { UnreadableFile } from '@/server/sources/export/unreadable-file';
import { ChainChecker, type ChainFault } from './chain-checker';

export interface Verification {
  /** `hash-missing`: the chain holds, but no entry has the hash that was noted. */
  verdict: 'intact' | 'broken' | 'hash-missing';
  catalogId: string | null;
  /** How many the file holds. */
  entries: number;
  fault: ChainFault | null;
  /** Null if the chain is broken. */
  last: { position: number; at: string; hash: string } | null;
  /** The entry that has the noted hash. */
  notedPosition: number | null;
  /** The entries that an earlier release stored, and when they got their hashes. */
  chainedLater: { entries: number; at: string } | null;
}

const EXPORT_AGAIN = 'Export the whole trail as JSON';

/** Reads one entry at a time, and needs no database. Throws `UnreadableFile` for what cannot be verified at all. */
export async function verifyExport(file: Chunks, notedHash?: string): Promise<Verification> {
  const checker = new ChainChecker(notedHash);
  let entries = 0;
  let first: unknown;
  let hasHashes = false;
  const splitter = new RecordSplitter((bytes, line) => {
    const value = parse(bytes);
    if (entries++ === 0) first = value;
    hasHashes ||= isRecord(value) && 'previousHash' in value;
    checker.take(value, line);
  });
  for await (const chunk of startingAsJson(toUtf8(file))) splitter.write(chunk);
  splitter.end();
  if (!hasHashes) throw new UnreadableFile(entries === 0 ? 'holds no entries' : whyNoHashes(first));

  const { last, fault, noted, chained } = checker.result;
  return {
    verdict: fault ? 'broken' : notedHash && !noted ? 'hash-missing' : 'intact',
    catalogId: last?.catalogId ?? null,
    entries,
    fault,
    last: last && !fault ? { position: last.position, at: last.at, hash: last.hash } : null,
    notedPosition: noted?.position ?? null,
    chainedLater: chained && { entries: chained.position - 1, at: chained.at },
  };
}

/** Undefined where the bytes are not JSON. */
function parse(bytes: Buffer): unknown {
  try {
    return JSON.parse(textOf(bytes));
  } catch {
    return undefined;
  }
}

async function* startingAsJson(chunks: Chunks): Chunks {
  let start: string | undefined;
  for await (const chunk of chunks) {
    start ??= /\S/.exec(chunk.toString('latin1'))?.[0];
    if (start && !'[{'.includes(start))
      throw new UnreadableFile(`is not JSON, and a CSV export cannot be verified. ${EXPORT_AGAIN}`);
    yield chunk;
  }
}

function whyNoHashes(first: unknown): string {
  if (!isRecord(first) || !('policyVersion' in first)) return 'is not an export of an audit trail';
  return 'filter' in first
    ? `holds only the entries that matched a search, so it cannot be verified. ${EXPORT_AGAIN}, with no search`
    : `has no hashes, as exports of release 0.1.0 have none. ${EXPORT_AGAIN} again`;
}

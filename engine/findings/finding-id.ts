import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** Stored dismissals and users' scripts hold these ids, so this recipe must never change. */
export function findingId(detector: string, cause: readonly string[]): string {
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify([detector, ...cause])))).slice(0, 16);
}

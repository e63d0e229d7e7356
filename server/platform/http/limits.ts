import type { IncomingMessage } from 'node:http';
import { LineamentError } from '@/engine/base/errors';

export interface SizeLimit {
  bytes: number;
  refusal: string;
}

export const FORM_LIMIT: SizeLimit = { bytes: 2 ** 14, refusal: 'A form may hold at most 16 KB.' };
export const CALL_LIMIT: SizeLimit = { bytes: 2 ** 22, refusal: 'A call may hold at most 4 MB.' };
export const UPLOAD_LIMIT: SizeLimit = {
  bytes: 2 ** 33,
  refusal: 'A file may hold at most 8 GB. Split the export into several.',
};

const MAX_DEPTH = 64;
const BURST = 2000;
const PER_SECOND = 200;
const FORGOTTEN_AFTER_MS = (BURST / PER_SECOND) * 1000;

/**
 * Refuses at once by the declared length, and otherwise when the stream passes the limit. Hono's
 * bodyLimit holds a chunked body in memory, and fails on one unless the global Request is replaced.
 */
export function bodyWithin(request: IncomingMessage, { bytes, refusal }: SizeLimit): AsyncIterable<Buffer> {
  if (Number(request.headers['content-length']) > bytes) throw new LineamentError('too-large', refusal);
  return (async function* () {
    let seen = 0;
    // Destroying the request would close the connection before the refusal is sent.
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      seen += chunk.length;
      if (seen > bytes) throw new LineamentError('too-large', refusal);
      yield chunk;
    }
  })();
}

/** Code that walks a value would run out of stack. */
export function requireShallow(json: string): void {
  let [depth, isInString] = [0, false];
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '\\') at++;
    else if (character === '"') isInString = !isInString;
    else if (isInString) continue;
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > MAX_DEPTH)
      throw new LineamentError('bad-input', `A call may be nested at most ${MAX_DEPTH} levels deep.`);
  }
}

/** A bucket of calls for each caller, which refills with time. The function spends one, or refuses. */
export function createRateLimit(now: () => number = () => performance.now()): (caller: string) => void {
  // In the order of their last call, so that those whose bucket is full again come first.
  const buckets = new Map<string, { calls: number; at: number }>();
  return (caller) => {
    const at = now();
    for (const [key, bucket] of buckets) {
      if (at - bucket.at < FORGOTTEN_AFTER_MS) break;
      buckets.delete(key);
    }
    const last = buckets.get(caller) ?? { calls: BURST, at };
    const calls = Math.min(BURST, last.calls + ((at - last.at) / 1000) * PER_SECOND);
    if (calls < 1)
      throw new LineamentError(
        'too-often',
        `Too many calls: the limit is ${PER_SECOND} a second. Slow down.`,
      );
    buckets.delete(caller);
    buckets.set(caller, { calls: calls - 1, at });
  };
}

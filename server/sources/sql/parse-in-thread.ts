import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { startWorker } from '@/server/platform/package-root';
import type { SqlRequest } from './sql-worker';

/** The parser recurses deeply, and overflows Node's usual stack on real models. */
const LIMITS = { stackSizeMb: 64, maxYoungGenerationSizeMb: 96, maxOldGenerationSizeMb: 1024 };
export const PARSE_TIMEOUT_MS = 20_000;

export type Outcome = { json: string } | { failure: string };

export async function startSqlWorker(): Promise<Worker> {
  const worker = startWorker('sql', { resourceLimits: LIMITS });
  await once(worker, 'message');
  return worker;
}

/** Parses each request in order. One that hangs or crashes the parser fails alone, and a new thread does the rest. */
export async function parseInThread(
  requests: readonly SqlRequest[],
  onOutcome: (index: number, outcome: Outcome) => void,
  timeoutMs = PARSE_TIMEOUT_MS,
): Promise<void> {
  let next = 0;
  while (next < requests.length) {
    const worker = await startSqlWorker();
    const failure = await new Promise<string | null>((resolve) => {
      const timer = setTimeout(() => resolve(`the parser took over ${timeoutMs / 1000} seconds`), timeoutMs);
      const finish = (reason: string | null): void => {
        clearTimeout(timer);
        resolve(reason);
      };
      worker.on('error', () => finish('it is too large or too deeply nested for the parser'));
      worker.on('message', (json: string) => {
        timer.refresh();
        onOutcome(next++, { json });
        if (next === requests.length) finish(null);
      });
      worker.postMessage(requests.slice(next));
    });
    worker.removeAllListeners('message');
    await worker.terminate();
    if (failure) onOutcome(next++, { failure });
  }
}

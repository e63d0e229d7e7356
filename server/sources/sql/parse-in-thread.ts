import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { Worker } from 'node:worker_threads';
import { startWorker } from '@/server/platform/package-root';
import type { SqlRequest } from './sql-worker';

/** The parser recurses deeply, and overflows Node's usual stack on real models. */
const LIMITS = { stackSizeMb: 64, maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1024 };
export const PARSE_TIMEOUT_MS = 20_000;

/** The calling thread resolves what they parse, and cannot keep up with more. */
const MAX_THREADS = 2;
/** A thread starts cold, and takes about this much SQL to be worth its start and its memory. */
const CHARACTERS_PER_THREAD = 1_000_000;

export type Outcome = { json: string } | { failure: string };

export interface ParseTask {
  request: SqlRequest;
  onOutcome(outcome: Outcome): void;
}

export interface ThreadOptions {
  timeoutMs?: number;
  /** Keeps a parser for the next call, since starting one takes far longer than parsing an edited model. */
  keepsThread?: boolean;
}

let kept: Worker | undefined;

export async function startSqlWorker(): Promise<Worker> {
  const worker = startWorker('sql', { resourceLimits: LIMITS });
  await once(worker, 'message');
  return worker;
}

/** A request that hangs or crashes the parser fails alone, and a new thread does the rest. */
export async function parseInThreads(
  tasks: readonly ParseTask[],
  options: ThreadOptions = {},
): Promise<void> {
  const characters = tasks.reduce((sum, { request }) => sum + request.text.length, 0);
  const worthwhile = Math.floor(characters / CHARACTERS_PER_THREAD);
  const threads = Math.max(1, Math.min(MAX_THREADS, availableParallelism() - 1, worthwhile));
  await Promise.all(
    Array.from({ length: threads }, async (_, thread) => {
      let left = tasks.filter((_, at) => at % threads === thread);
      while (left.length > 0) left = left.slice(await parseUntilFailure(left, options));
    }),
  );
}

/** Returns how many of the tasks have an outcome. */
async function parseUntilFailure(
  tasks: readonly ParseTask[],
  { timeoutMs = PARSE_TIMEOUT_MS, keepsThread }: ThreadOptions,
): Promise<number> {
  const worker = takeKept() ?? (await startSqlWorker());
  let done = 0;
  let timer: NodeJS.Timeout | undefined;
  const failure = await new Promise<string | null>((resolve, reject) => {
    timer = setTimeout(() => {
      // This thread may have been the slow one, with replies waiting for it.
      const before = done;
      setImmediate(() => done === before && resolve(`the parser took over ${timeoutMs / 1000} seconds`));
    }, timeoutMs);
    // The error can overtake the replies that came before it, and the exit cannot.
    worker.removeAllListeners('error').on('error', () => {});
    worker.on('exit', () => resolve('it is too large or too deeply nested for the parser'));
    worker.on('message', (json: string) => {
      try {
        tasks[done++]?.onOutcome({ json });
      } catch (error) {
        reject(error);
      }
      timer?.refresh();
      if (done === tasks.length) resolve(null);
    });
    worker.postMessage(tasks.map(({ request }) => request));
  }).finally(() => {
    clearTimeout(timer);
    worker.removeAllListeners('message').removeAllListeners('exit');
    if (!keepsThread || kept || done < tasks.length) return worker.terminate();
    kept = worker;
    return worker.unref();
  });
  if (failure) tasks[done++]?.onOutcome({ failure });
  return done;
}

function takeKept(): Worker | undefined {
  const worker = kept;
  kept = undefined;
  worker?.ref();
  return worker;
}

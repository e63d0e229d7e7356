import { type BirpcReturn, createBirpc } from 'birpc';
import { isRecord } from '@/engine/base/collections';
import type { Progress } from '@/engine/risk/progress';
import { type Failure, failureOf } from './worker/failure';
import type { Jobs, PageApi, WorkerApi } from './worker/protocol';

const WORKER_URL = '/measure/worker.js';
const WASM_URL = '/measure/duckdb.wasm';
const COULD_NOT_START: Failure = {
  message: 'The measuring engine could not be loaded. Check that the console is running, and try again.',
  needsCommandLine: false,
  isFatal: true,
};

export interface Watcher {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

interface Thread {
  worker: Worker;
  rpc: BirpcReturn<WorkerApi, PageApi>;
  started: Promise<void>;
}

/** The page's side of the worker. It starts one when needed, and another after that one is ended or breaks. */
export class EngineClient {
  private thread: Thread | undefined;
  private lastJob = 0;
  private readonly watchers = new Map<number, Watcher>();

  /** Starting takes a second or two, which is best spent while a person is still choosing a file. */
  warmUp(): void {
    this.connect().started.catch(() => {});
  }

  /** Rejects with a `Failure`. */
  async run<Result>(watcher: Watcher, job: (jobs: Jobs, id: number) => Promise<Result>): Promise<Result> {
    const thread = this.connect();
    const id = ++this.lastJob;
    const stop = (): void => void (this.thread === thread && thread.rpc.stop(id));
    this.watchers.set(id, watcher);
    watcher.signal?.addEventListener('abort', stop);
    try {
      await thread.started;
      return await job(thread.rpc, id);
    } catch (error) {
      const failure = asFailure(error);
      if (failure.isFatal) this.end(thread);
      throw failure;
    } finally {
      this.watchers.delete(id);
      watcher.signal?.removeEventListener('abort', stop);
    }
  }

  /** Stops whatever is running at once, and frees the file. */
  end(thread = this.thread): void {
    if (!thread || thread !== this.thread) return;
    this.thread = undefined;
    thread.worker.terminate();
    thread.rpc.$close();
  }

  private connect(): Thread {
    if (this.thread) return this.thread;
    const worker = new Worker(WORKER_URL);
    const rpc = createBirpc<WorkerApi, PageApi>(
      { report: (job, progress) => this.watchers.get(job)?.onProgress?.(progress) },
      {
        post: (message) => worker.postMessage(message),
        on: (receive) => worker.addEventListener('message', ({ data }) => receive(data)),
        eventNames: ['stop'],
        timeout: -1,
      },
    );
    const started = fetchWasm()
      .then((wasm) => rpc.start(wasm))
      .catch(() => {
        this.end(thread);
        return Promise.reject(COULD_NOT_START);
      });
    const thread = { worker, rpc, started };
    worker.addEventListener('error', () => this.end(thread));
    this.thread = thread;
    return thread;
  }
}

export function asFailure(error: unknown): Failure {
  return isRecord(error) && 'isFatal' in error ? (error as unknown as Failure) : failureOf(error);
}

async function fetchWasm(): Promise<Blob> {
  const response = await fetch(WASM_URL);
  if (!response.ok) throw new Error(`${WASM_URL} answered ${response.status}`);
  return response.blob();
}

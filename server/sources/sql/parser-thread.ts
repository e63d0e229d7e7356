import type { Worker } from 'node:worker_threads';
import { startWorker } from '@/server/platform/package-root';
import type { SqlRequest } from './sql-worker';

/** The parser recurses deeply, and overflows Node's usual stack on real models. */
const LIMITS = { stackSizeMb: 64, maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1024 };
const TIMEOUT_MS = 20_000;

export type Outcome = { json: string } | { failure: string };

interface Job {
  request: SqlRequest;
  resolve(outcome: Outcome): void;
  reject(error: unknown): void;
}

/**
 * Answers requests in order, in a thread that starts when it is first needed and keeps no idle process alive.
 * A request that hangs or crashes the parser fails alone, and a new thread does the rest.
 */
export class ParserThread {
  /** How much SQL it has yet to parse. */
  backlog = 0;
  private readonly jobs: Job[] = [];
  private worker: Worker | undefined;
  /** Set once the thread has started, so that starting does not count against a request. */
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly timeoutMs = TIMEOUT_MS) {}

  ask(request: SqlRequest): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      if (this.jobs.push({ request, resolve, reject }) === 1) this.timer?.refresh();
      this.backlog += request.text.length;
      this.send(request);
    });
  }

  /** Requests that are still waiting get no answer. */
  async close(): Promise<void> {
    this.jobs.length = 0;
    this.backlog = 0;
    await this.stop();
  }

  /** It does not wait for the thread to start, since this one may be busy by then. */
  private send(request: SqlRequest): void {
    this.worker ??= this.start();
    this.worker.ref();
    this.worker.postMessage(request);
  }

  private start(): Worker {
    const worker = startWorker('sql', { resourceLimits: LIMITS });
    let error: unknown;
    worker.on('message', (json: string) => {
      if (this.timer) this.settle({ json });
      else this.timer = setTimeout(() => this.failIfStuck(), this.timeoutMs).unref();
    });
    // The error can overtake the replies that came before it, and the exit cannot.
    worker.on('error', (cause) => {
      error = cause;
    });
    worker.on('exit', () => {
      if (this.timer) return this.fail('it is too large or too deeply nested for the parser');
      for (const { reject } of this.jobs) reject(error);
      return this.close();
    });
    return worker;
  }

  private settle(outcome: Outcome): void {
    const job = this.jobs.shift();
    this.backlog -= job?.request.text.length ?? 0;
    this.timer?.refresh();
    if (this.jobs.length === 0) this.worker?.unref();
    job?.resolve(outcome);
  }

  /** This thread may have been the slow one, with a reply waiting for it, so it looks once more. */
  private failIfStuck(): void {
    const [job] = this.jobs;
    setImmediate(() => {
      if (job && job === this.jobs[0]) this.fail(`the parser took over ${this.timeoutMs / 1000} seconds`);
    });
  }

  private fail(failure: string): void {
    void this.stop();
    this.settle({ failure });
    for (const { request } of this.jobs) this.send(request);
  }

  private async stop(): Promise<void> {
    const { worker } = this;
    clearTimeout(this.timer);
    this.worker = undefined;
    this.timer = undefined;
    await worker?.removeAllListeners('message').removeAllListeners('exit').terminate();
  }
}

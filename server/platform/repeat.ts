import type { Logger } from 'pino';

export interface RepeatingTask {
  /** Runs it now, or again as soon as the run in progress has ended. */
  wake(): void;
  stop(): Promise<void>;
}

/** Runs a task at once and then again and again, never two runs together. An outage is logged once. */
export function repeat(name: string, everyMs: number, log: Logger, task: () => Promise<void>): RepeatingTask {
  let running: Promise<void> | null = null;
  let isDue = false;
  let isFailing = false;
  let isStopped = false;

  async function run(): Promise<void> {
    while (isDue && !isStopped) {
      isDue = false;
      try {
        await task();
        isFailing = false;
      } catch (err) {
        if (!isFailing) log.error({ err, chore: name }, 'A chore failed, and will be tried again');
        isFailing = true;
      }
    }
    running = null;
  }
  function wake(): void {
    isDue = true;
    if (!isStopped) running ??= run();
  }

  const timer = setInterval(() => running ?? wake(), everyMs);
  wake();
  return {
    wake,
    async stop() {
      isStopped = true;
      clearInterval(timer);
      await running;
    },
  };
}

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * For a task that has work to stop elsewhere. Ctrl+C aborts its signal, and ends the process once the task is over.
 * A second one ends it at once.
 */
export async function interruptibly<Result>(task: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const interruption = new AbortController();
  let received: NodeJS.Signals | undefined;
  const stopListening = (): void => {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  };
  const interrupt = (signal: NodeJS.Signals): void => {
    stopListening();
    received = signal;
    interruption.abort();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    return await task(interruption.signal);
  } finally {
    stopListening();
    if (received) process.kill(process.pid, received);
  }
}

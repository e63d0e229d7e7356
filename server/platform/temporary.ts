import { rmSync } from 'node:fs';
import { STOP_SIGNALS } from './interruption';

/** Removes a path once the task is over. It may hold personal data, so that includes being interrupted. */
export async function removingAfter<Result>(path: string, task: () => Promise<Result>): Promise<Result> {
  const remove = (): void => {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    rmSync(path, { recursive: true, force: true });
  };
  const interrupt = (signal: NodeJS.Signals): void => {
    remove();
    process.kill(process.pid, signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    return await task();
  } finally {
    remove();
  }
}

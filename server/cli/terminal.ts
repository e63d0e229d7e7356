import { once } from 'node:events';
import { printable } from '@/engine/util/printable';
import type { Progress } from '@/server/sources/source';

const WRITE_SIZE = 1 << 16;

export function warn(message: string): void {
  process.stderr.write(`${message.split('\n').map(printable).join('\n')}\n`);
}

/** Writes results in pieces, since a large one is longer than a string can be. */
export async function writeOut(pieces: Iterable<string>): Promise<void> {
  let buffer = '';
  for (const piece of pieces) {
    buffer += piece;
    if (buffer.length < WRITE_SIZE) continue;
    if (!process.stdout.write(buffer)) await once(process.stdout, 'drain');
    buffer = '';
  }
  process.stdout.write(buffer);
}

const BAR_WIDTH = 24;

/** Runs a task with a progress bar on standard error, where that is a terminal. */
export async function withProgressBar<Result>(
  task: (onProgress: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return task(() => {});
  const draw = (line: string): boolean =>
    process.stderr.write(`\r\x1b[2K${line.slice(0, process.stderr.columns - 1)}`);
  try {
    return await task(({ label, fraction }) => {
      draw(`${'█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')} ${printable(label)}`);
    });
  } finally {
    draw('');
  }
}

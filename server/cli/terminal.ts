import { once } from 'node:events';
import { fstatSync, writeFileSync } from 'node:fs';
import { escapeControls, printable } from '@/engine/base/untrusted-text';
import { explainFileError } from '@/server/platform/file-errors';
import type { Progress } from '@/server/sources/source';

const WRITE_SIZE = 1 << 16;
export const STANDARD_OUTPUT = 'Standard output';

// Everything that a command prints passes through here, so no format has to remember to disarm catalog text.

export function warn(message: string): void {
  process.stderr.write(`${escapeControls(message.split('\n').map(printable).join('\n'))}\n`);
}

/** Writes results in pieces, since a large one is longer than a string can be. */
export async function writeOut(pieces: Iterable<string>): Promise<void> {
  let buffer = '';
  for (const piece of pieces) {
    buffer += piece;
    if (buffer.length < WRITE_SIZE) continue;
    if (!print(buffer)) await once(process.stdout, 'drain');
    buffer = '';
  }
  print(buffer);
}

/** False if the reader is behind. */
export function print(text: string): boolean {
  const { fd } = process.stdout;
  if (!fstatSync(fd).isFile()) return process.stdout.write(escapeControls(text));
  try {
    // Node's own stream for a file says nothing when only part of a write fits on the disk.
    writeFileSync(fd, escapeControls(text));
    return true;
  } catch (error) {
    explainFileError(STANDARD_OUTPUT, error);
  }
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
      draw(
        `${'█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')} ${escapeControls(printable(label))}`,
      );
    });
  } finally {
    draw('');
  }
}

import { linkSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import { createFile } from '@/server/platform/disk';

const LOCK_FILE = 'console.lock';

const holderSchema = z.object({ pid: z.int().positive(), host: z.string(), started: z.string().nullable() });

type Holder = z.output<typeof holderSchema>;

/**
 * PGlite has no lock of its own, and two processes on one folder lose each other's rows.
 * Returns the function that releases the folder.
 */
export function lockFolder(
  folder: string,
  advice = 'Stop it, or set LINEAMENT_HOME to another folder.',
): () => void {
  const path = join(folder, LOCK_FILE);
  const own: Holder = { pid: process.pid, host: hostname(), started: startTimeOf(process.pid) };
  const draft = `${path}.${process.pid}`;
  while (true) {
    // To another account, a lock that it could not read would look like garbage.
    if (createFile(path, JSON.stringify(own), 0o644)) return () => rmSync(path, { force: true });

    const text = readText(path);
    const holder = parseHolder(text);
    if (holder && isRunning(holder)) {
      const where = holder.host === own.host ? '' : ` on ${holder.host}; if it is gone, delete ${path}`;
      throw new LineamentError(
        'conflict',
        `Another Lineament console is using ${folder} (process ${holder.pid}${where}). ${advice}`,
      );
    }
    // Two consoles may find the same stale lock. If ours moved the winner's fresh one, it goes back.
    if (attempt('ENOENT', () => renameSync(path, draft))) {
      if (readText(draft) !== text) attempt('EEXIST', () => linkSync(draft, path));
      rmSync(draft);
    }
  }
}

/** `stale` if the process that locked it has ended. */
export function lockOn(folder: string): 'none' | 'held' | 'stale' {
  const holder = parseHolder(readText(join(folder, LOCK_FILE)));
  if (!holder) return 'none';
  return isRunning(holder) ? 'held' : 'stale';
}

function isRunning({ pid, host, started }: Holder): boolean {
  if (host !== hostname()) return true;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return false;
  }
  // After a restart of the machine or the container, the id may belong to another process.
  return started === null || started === startTimeOf(pid);
}

/** When a live process started, where the system says. */
function startTimeOf(pid: number): string | null {
  const stat = readText(`/proc/${pid}/stat`);
  const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return state === 'Z' ? null : (fields[18] ?? null);
}

function parseHolder(text: string): Holder | null {
  try {
    return holderSchema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

/** Empty if it cannot be read. */
export function readText(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** False when the action fails in the expected way. */
function attempt(expectedCode: string, action: () => void): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === expectedCode) return false;
    throw error;
  }
}

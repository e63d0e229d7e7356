import { messageOf } from '@/engine/base/errors';
import { startWorker } from '@/server/platform/package-root';
import type { DatabasePaths, DatabaseReport } from './database-worker';

export interface DatabaseThread {
  /** False if it crashed first, or only made a new database. */
  isReady: Promise<boolean>;
  ended: Promise<void>;
  /** Closes the database, once it has opened. */
  close(): Promise<void>;
}

/** One run of PGlite. `onCrash` is called before the thread's connection breaks. */
export function startDatabaseThread(paths: DatabasePaths, onCrash: (cause: string) => void): DatabaseThread {
  const worker = startWorker('database', { workerData: paths });
  const ended = new Promise<void>((resolve) => worker.once('exit', () => resolve()));
  const isReady = new Promise<boolean>((resolve) => {
    worker.on('message', (report: DatabaseReport) => {
      if (report === 'ready') return resolve(true);
      onCrash(report.cause);
      void worker.terminate();
    });
    // It ran out of memory, or could not be loaded.
    worker.on('error', (error) => onCrash(messageOf(error)));
    worker.once('exit', () => resolve(false));
  });
  return {
    isReady,
    ended,
    close() {
      worker.postMessage('close');
      return ended;
    },
  };
}

import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { packError } from '@/server/platform/thread-errors';
import type { ScanHost, ScanThreadCalls } from './scan-protocol';
import { Scanner } from './scanner';

/** Long enough for most scans to be saved first, which the collector would slow down. */
const IDLE_MS = 500;

const scanner = new Scanner();
let collecting: NodeJS.Timeout | undefined;

/** V8 would let the heap grow to several times what is in use, and keep it so while the thread is idle. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}

const host: ScanHost = createBirpc<ScanHost, ScanThreadCalls>(
  {
    async scan(order) {
      clearTimeout(collecting);
      try {
        return await scanner.scan(order, host).catch(packError);
      } finally {
        collecting = setTimeout(collectGarbage, IDLE_MS);
      }
    },
    heap() {
      const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
      return { used, limit };
    },
  },
  {
    post: (message) => parentPort?.postMessage(message),
    on: (receive) => parentPort?.on('message', receive),
    eventNames: ['report'],
    timeout: -1,
  },
);

import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { packError } from '@/server/platform/thread-errors';
import type { ScanHost, ScanThreadCalls } from './scan-protocol';
import { Scanner } from './scanner';

/** A rescan leaves less garbage than this, and collecting it would only slow down the saving. */
const GROWTH_WORTH_COLLECTING = 1.5;

const scanner = new Scanner();
let bytesWhenCollected = 0;

const host: ScanHost = createBirpc<ScanHost, ScanThreadCalls>(
  {
    scan: (order) => scanner.scan(order, host).catch(packError),
    heap() {
      const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
      return { used, limit };
    },
    // V8 would let the heap grow to several times what is in use, and keep it so while the thread is idle.
    collectGarbage() {
      if (getHeapStatistics().used_heap_size < bytesWhenCollected * GROWTH_WORTH_COLLECTING) return;
      setFlagsFromString('--expose-gc');
      runInNewContext('gc')();
      bytesWhenCollected = getHeapStatistics().used_heap_size;
    },
  },
  {
    post: (message) => parentPort?.postMessage(message),
    on: (receive) => parentPort?.on('message', receive),
    eventNames: ['report'],
    timeout: -1,
  },
);

import type { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { LineamentError } from '@/engine/base/errors';
import { startWorker } from '@/server/platform/package-root';
import { packError, unpackError } from '@/server/platform/thread-errors';
import type { ScanHost, ScanOrder, ScanProduct, ScanThreadCalls } from './scan-protocol';

const OUT_OF_MEMORY =
  'The catalog does not fit in memory. Start Lineament with more, for example NODE_OPTIONS=--max-old-space-size=8192.';

/** Most of what a scan makes is soon garbage. With more room for that, collecting it takes half as long. */
const LIMITS = { maxYoungGenerationSizeMb: 96 };

const MAX_IDLE_THREADS = 2;
const IDLE_MS = 15 * 60_000;
/** Of the heap's limit. The next scan needs room beside what the thread remembers. */
const MAX_KEPT_SHARE = 0.5;
/** What a thread remembers in less than this is as quickly rebuilt as another thread is started. */
const SMALL_HEAP_BYTES = 100e6;

interface IdleThread {
  worker: Worker;
  /** The catalog that it remembers. */
  catalogId: string;
  isSmall: boolean;
  timer: NodeJS.Timeout;
}

/** Least recently used first. */
let idle: IdleThread[] = [];

/**
 * A scan has a thread to itself, so that it can be cancelled at any point and never holds up the graph.
 * The thread is then kept for the catalog's next scan, since it remembers this one.
 */
export async function scanInThread(
  order: ScanOrder,
  host: ScanHost,
  signal: AbortSignal,
): Promise<ScanProduct> {
  signal.throwIfAborted();
  const worker = takeThread(order.catalogId);
  const thread = createBirpc<ScanThreadCalls, ScanHost>(
    { ...host, readBlob: (id) => host.readBlob(id).catch(packError) },
    {
      post: (message) => worker.postMessage(message),
      on: (receive) => worker.on('message', receive),
      eventNames: ['collectGarbage'],
      timeout: -1,
    },
  );
  signal.addEventListener('abort', () => thread.$close(signal.reason), { once: true });
  worker.on('error', (error: NodeJS.ErrnoException) =>
    thread.$close(
      error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? new LineamentError('bad-input', OUT_OF_MEMORY) : error,
    ),
  );
  worker.on('exit', () => thread.$close(new Error('The scan thread ended without a result')));

  try {
    return await thread.scan(order).catch(unpackError);
  } finally {
    // One that was cancelled, or has died, no longer answers.
    const heap = await thread.heap().catch(() => null);
    if (heap && heap.used <= heap.limit * MAX_KEPT_SHARE) {
      const isSmall = heap.used <= SMALL_HEAP_BYTES;
      if (!isSmall) await thread.collectGarbage().catch(() => {});
      keepThread({ worker, catalogId: order.catalogId, isSmall });
    } else await worker.terminate();
  }
}

function takeThread(catalogId: string): Worker {
  const thread = idle.find((one) => one.catalogId === catalogId) ?? idle.find(({ isSmall }) => isSmall);
  if (!thread) return startWorker('scan', { resourceLimits: LIMITS });
  forget(thread);
  thread.worker.removeAllListeners('error').ref();
  return thread.worker;
}

function keepThread(kept: Omit<IdleThread, 'timer'>): void {
  const thread: IdleThread = { ...kept, timer: setTimeout(() => end(thread), IDLE_MS).unref() };
  for (const event of ['message', 'error', 'exit']) thread.worker.removeAllListeners(event);
  thread.worker.once('error', () => end(thread)).unref();
  idle.push(thread);
  idle.slice(0, -MAX_IDLE_THREADS).forEach(end);
}

function forget(thread: IdleThread): void {
  clearTimeout(thread.timer);
  idle = idle.filter((other) => other !== thread);
}

function end(thread: IdleThread): void {
  forget(thread);
  void thread.worker.terminate();
}

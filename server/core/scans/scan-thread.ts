import type { Worker } from 'node:worker_threads';
import { LineamentError } from '@/engine/base/errors';
import { startWorker } from '@/server/platform/package-root';
import type { Progress } from '@/server/sources/source';
import type { ScanMessage, ScanOrder, ScanProduct } from './scan-protocol';

const OUT_OF_MEMORY =
  'The catalog does not fit in memory. Start Lineament with more, for example NODE_OPTIONS=--max-old-space-size=8192.';

/** After a large catalog a thread would sit on its heap, and being warm would save it little. */
const MAX_SPARE_HEAP_BYTES = 100e6;
const SPARE_MS = 60_000;

/** Each approval is followed by a scan, and starting a thread costs more than scanning a small catalog. */
let spare: { worker: Worker; timer: NodeJS.Timeout } | null = null;

/** A scan has a thread to itself, so that it can be cancelled at any point and never holds up the graph. */
export async function scanInThread(
  order: ScanOrder,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<ScanProduct> {
  signal.throwIfAborted();
  const worker = takeSpare() ?? startWorker('scan');
  let isReusable = false;
  try {
    const outcome = await outcomeOf(worker, order, onProgress, signal);
    isReusable = outcome.heapBytes <= MAX_SPARE_HEAP_BYTES;
    if (outcome.type === 'refused') throw new LineamentError(outcome.code, outcome.message);
    return outcome.product;
  } finally {
    if (isReusable && !spare) keepSpare(worker);
    else await worker.terminate();
  }
}

function outcomeOf(
  worker: Worker,
  order: ScanOrder,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<Exclude<ScanMessage, { type: 'progress' }>> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason), { once: true });
    worker.on('error', (error: NodeJS.ErrnoException) => {
      reject(
        error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? new LineamentError('bad-input', OUT_OF_MEMORY) : error,
      );
    });
    worker.on('exit', () => reject(new Error('The scan thread ended without a result')));
    worker.on('message', (message: ScanMessage) =>
      message.type === 'progress' ? onProgress(message.progress) : resolve(message),
    );
    worker.postMessage(order);
  });
}

function keepSpare(worker: Worker): void {
  const drop = (): void => void takeSpare()?.terminate();
  for (const event of ['message', 'error', 'exit']) worker.removeAllListeners(event);
  worker.once('error', drop).unref();
  spare = { worker, timer: setTimeout(drop, SPARE_MS).unref() };
}

function takeSpare(): Worker | undefined {
  if (!spare) return undefined;
  const { worker, timer } = spare;
  spare = null;
  clearTimeout(timer);
  worker.removeAllListeners('error').ref();
  return worker;
}

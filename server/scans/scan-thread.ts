import { LineamentError } from '@/engine/errors';
import { startWorker } from '@/server/package-root';
import type { Progress } from '@/server/sources/source';
import type { ScanMessage, ScanOrder, ScanProduct } from './scan-protocol';

const OUT_OF_MEMORY =
  'The catalog does not fit in memory. Start Lineament with more, for example NODE_OPTIONS=--max-old-space-size=8192.';

/** Each scan has a thread of its own, so that it can be cancelled at any point and never holds up the graph. */
export function scanInThread(
  order: ScanOrder,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<ScanProduct> {
  signal.throwIfAborted();
  const worker = startWorker('scan', { workerData: order });
  return new Promise<ScanProduct>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason), { once: true });
    worker.on('error', (error: NodeJS.ErrnoException) => {
      reject(
        error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? new LineamentError('bad-input', OUT_OF_MEMORY) : error,
      );
    });
    worker.on('exit', () => reject(new Error('The scan thread ended without a result')));
    worker.on('message', (message: ScanMessage) => {
      if (message.type === 'progress') onProgress(message.progress);
      else if (message.type === 'done') resolve(message.product);
      else reject(new LineamentError(message.code, message.message));
    });
  }).finally(() => worker.terminate());
}

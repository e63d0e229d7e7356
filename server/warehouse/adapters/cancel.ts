import { once } from 'node:events';

/**
 * The result of a query that runs on the server whether or not anybody waits for it. If the signal aborts or the
 * result cannot be fetched, this fails only once the server has been asked to cancel.
 */
export async function resultOrCancel<Result>(
  result: Promise<Result>,
  signal: AbortSignal,
  cancel: () => Promise<unknown>,
): Promise<Result> {
  const settled = new AbortController();
  const aborted = signal.aborted ? Promise.resolve() : once(signal, 'abort', { signal: settled.signal });
  try {
    return await Promise.race([result, aborted.then(() => Promise.reject(signal.reason))]);
  } catch (error) {
    await cancel().catch(() => {});
    throw error;
  } finally {
    settled.abort();
  }
}

import { once } from 'node:events';
import type { Server, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/** Leaves time for the rest of a shutdown within the 30 seconds that Kubernetes allows. */
const TIMEOUT_MS = 15_000;

/** Returns a function that stops listening, answers the requests in flight, and then hangs up on everybody. */
export function drainer(server: Server, timeoutMs = TIMEOUT_MS): () => Promise<void> {
  const unanswered = new Set<ServerResponse>();
  server.prependListener('request', (_, response) => {
    unanswered.add(response);
    response.once('close', () => unanswered.delete(response));
    if (!server.listening) response.setHeader('connection', 'close');
  });

  async function allAnswered(): Promise<void> {
    // A set's iterator skips what has left, and takes in what arrives meanwhile.
    for (const response of unanswered) await once(response, 'close').catch(() => {});
  }
  return async () => {
    server.close();
    await Promise.race([allAnswered(), sleep(timeoutMs, undefined, { ref: false })]);
    server.closeAllConnections();
  };
}

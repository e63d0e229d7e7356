import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { drainer } from './drain';

async function withRequestInFlight(timeoutMs) {
  const server = createServer();
  const drain = drainer(server, timeoutMs);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const answer = fetch(url).then(
    (reply) => reply.text(),
    () => 'hung up',
  );
  const [, response] = await once(server, 'request');
  return { url, answer, response, drained: drain() };
}

test('a request in flight is answered, and a new one is turned away', async () => {
  const { url, answer, response, drained } = await withRequestInFlight();
  await expect(fetch(url)).rejects.toThrow();
  response.end('done');
  await drained;
  expect(await answer).toBe('done');
});

test('a request that never ends does not hold up the shutdown', async () => {
  const { answer, drained } = await withRequestInFlight(20);
  await drained;
  expect(await answer).toBe('hung up');
});

import { createServer } from 'node:http';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { listenOnLoopback } from '@/test/team';
import { fetchPolicyText } from './fetch-policy';

const PATH = '/api/catalogs/shop/policy';
let [mock, answer, asked] = [];

beforeAll(async () => {
  mock = await listenOnLoopback(
    createServer((request, response) => {
      asked.push(request.url);
      answer(response);
    }),
  );
});
beforeEach(() => {
  asked = [];
});
afterAll(() => mock.stop());

test.each([
  ['a redirect', (response) => response.writeHead(307, { location: '/elsewhere' }).end(), 'never followed'],
  ["a proxy's login page", (response) => response.end('<html>'), 'not as a console does'],
  ['an empty answer', (response) => response.end(), 'not as a console does'],
  ['a refusal', (response) => response.writeHead(403).end('{"error":"No scope."}'), 'No scope.'],
  ['a dropped connection', (response) => response.destroy(), 'did not answer'],
])('%s is an error, and never the default policy', async (_, respond, message) => {
  answer = respond;
  await expect(fetchPolicyText(mock.url + PATH, 'lnm_a')).rejects.toThrow(message);
  expect(asked).toEqual([PATH]);
});

test('the token is sent only to a policy route, and in the clear only on loopback', async () => {
  for (const [address, token, message] of [
    [`${mock.url}/policy.yml`, 'lnm_a', '--policy takes a file'],
    [mock.url.replace('//', '//me:hunter2@') + PATH, 'lnm_a', '--policy takes a file'],
    // It leads to the mock all the same, but is no name of loopback.
    [mock.url.replace('127.0.0.1', '[::ffff:127.0.0.1]') + PATH, 'lnm_a', 'Use https'],
    [mock.url + PATH, 'ghp_hunter2', 'not a Lineament token'],
  ]) {
    const error = await fetchPolicyText(address, token).catch((thrown) => thrown);
    expect(error.message).toContain(message);
    expect(error.message).not.toContain('hunter2');
  }
  expect(asked).toEqual([]);
});

import { createTRPCUntypedClient, httpLink } from '@trpc/client';
import { expect, test } from 'vitest';
import { joinRepeats } from './join-repeats';

/** Each answer is the number of the request that it belongs to. */
function client({ failsFirst = false } = {}) {
  let sent = 0;
  const fetch = async () => {
    if (++sent === 1 && failsFirst) throw new Error('No answer');
    return Response.json({ result: { data: sent } });
  };
  const api = createTRPCUntypedClient({ links: [joinRepeats, httpLink({ url: 'http://console', fetch })] });
  return (input) => api.mutation('save', input);
}

test('a change that is asked for twice at once is sent once, and both get its answer', async () => {
  const save = client();
  expect(await Promise.all([save('a'), save('a')])).toEqual([1, 1]);
  expect(await save('a')).toBe(2);
});

test('going back to an earlier choice is no repeat', async () => {
  const save = client();
  expect(await Promise.all([save('a'), save('b'), save('a')])).toEqual([1, 2, 3]);
});

test('a change that failed can be tried again', async () => {
  const save = client({ failsFirst: true });
  await expect(save('a')).rejects.toThrow('No answer');
  expect(await save('a')).toBe(2);
});

import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { createScratch } from '@/test/scratch';
import { createSecrets } from './secrets';

const scratch = createScratch();
afterAll(scratch.remove);

test('the key that the first start makes opens secrets at the next, and an empty variable counts as unset', () => {
  const sealed = createSecrets(scratch.folder, undefined).seal('token', 'here');
  expect(createSecrets(scratch.folder, '').open(sealed, 'here')).toBe('token');
});

test.each(['', ' \n', '\0\0\0\0'])('a key file that holds %j is refused, and left as it is', (text) => {
  const path = scratch.write('secret.key', text);
  expect(() => createSecrets(scratch.folder, undefined)).toThrow(`${path} is empty`);
  expect(readFileSync(path, 'utf8')).toBe(text);
});

test('a blank variable is refused', () => {
  expect(() => createSecrets(scratch.folder, ' ')).toThrow('LINEAMENT_SECRET_KEY is blank');
});

import { expect, test } from 'vitest';
import { localPath } from './local-path';

test('a path of the console is kept with its query', () => {
  expect(localPath('/c/shop/inbox?mine=true')).toBe('/c/shop/inbox?mine=true');
});

test.each([
  null,
  '',
  'https://example.com',
  '//example.com',
  '/\\example.com',
  '/\t/example.com',
  '/.//example.com',
  'javascript:1',
  '//',
])('%j leads to the start', (next) => {
  expect(localPath(next)).toBe('/');
});

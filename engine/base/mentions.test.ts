import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openMentionIn, splitAtMentions } from './mentions';

const PEOPLE = [
  { id: 'ann', name: 'Ann', email: 'ann@example.com' },
  { id: 'lee', name: 'Ann Lee', email: 'ann@example.com.au' },
  { id: 'bo1', name: 'Bo', email: 'bo@example.com' },
  { id: 'bo2', name: 'bo', email: 'bo2@example.com' },
  { id: 'wu1', name: 'Ann Wu', email: 'wu@example.com' },
  { id: 'wu2', name: 'Ann Wu', email: 'wu2@example.com' },
  { id: 'zoe', name: 'Zoë (.*)', email: 'zoe@example.com' },
  { id: 'fake', name: 'bo@example.com', email: 'fake@example.com' },
];

test.each([
  ['@Ann, and @ann lee.', ['ann', 'lee']],
  ['(@ann@example.com) @ann@example.com.au', ['ann', 'lee']],
  ['@Zoë (.*)!', ['zoe']],
  ['@bo@example.com', ['bo1']],
  ['@Bo is two people', []],
  ['@Ann Wu is two people, and neither is Ann', []],
  ['@Anna, @Ann-Marie, mail@Ann, ann@example.com, @ann@example.community', []],
])('%s mentions %j', (text, ids) => {
  expect(splitAtMentions(text, PEOPLE).flatMap(({ person }) => person?.id ?? [])).toEqual(ids);
});

test('the parts are the text', () => {
  const piece = fc.oneof(fc.constantFrom('@', '@Ann', ' Lee', '@bo@example.com', 'İ'), fc.string());
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const parts = splitAtMentions(pieces.join(''), PEOPLE);
      expect(parts.map(({ text }) => text).join('')).toBe(pieces.join(''));
    }),
  );
});

test.each([
  ['Ask @', { start: 4, typed: '' }],
  ['@Bo and @Ann L', { start: 8, typed: 'Ann L' }],
  ['Write to ann@', null],
  ['3 @ 5', null],
  ['@Ann\nand', null],
])('the mention that is being typed in %j', (text, open) => {
  expect(openMentionIn(text)).toEqual(open);
});

import { expect, test } from 'vitest';
import { splitPhrases } from './split-phrases';

const URN = 'urn:li:dataJob:(urn:li:dataFlow:(airflow,nightly,PROD),load)';

test.each([
  ['badge number', ['badge number']],
  ['a, b;c ,, a', ['a', 'b', 'c']],
  ['first\r\nsecond\tthird\r\n', ['first', 'second', 'third']],
  [`${URN}, sandbox.*`, [URN, 'sandbox.*']],
  [' , ', []],
])('%j is %j', (text, phrases) => {
  expect(splitPhrases(text)).toEqual(phrases);
});

import { expect, onTestFinished, test } from 'vitest';
import { ParserPool } from './parser-pool';
import { ParserThread } from './parser-thread';

const request = (text) => ({ text, grammar: 'snowflake' });
const firstNameIn = ({ json }) => JSON.parse(json).statements[0].query.items[0].expr.parts[0].text;

test('a text that was begun early is not parsed again', async () => {
  const pool = new ParserPool();
  onTestFinished(() => pool.release());
  pool.begin('early', request('select a from t'));
  const outcomes = ['early', 'late'].map((key) => pool.parse(key, request('select b from t')));
  expect((await Promise.all(outcomes)).map(firstNameIn)).toEqual(['a', 'b']);
});

test('a request that ends the thread fails alone, and those around it get their own answers', async () => {
  const thread = new ParserThread();
  onTestFinished(() => thread.close());
  // A text that is no string throws in the thread, as a trap of the parser does.
  const crashing = request([1]);
  const [before, crashed, after] = await Promise.all(
    [request('select a'), crashing, request('select b')].map((each) => thread.ask(each)),
  );
  expect([firstNameIn(before), crashed, firstNameIn(after)]).toEqual([
    'a',
    { failure: 'it is too large or too deeply nested for the parser' },
    'b',
  ]);
});

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createEditor, describeCatalog, graphEdit } from '@/test/graph-edits';
import { aspects, short, table, urn } from '@/test/records';
import { brief, createRebuilder, view } from '@/test/sql';
import { LinkMemory } from './link-journal';
import { SqlLinker } from './sql-linker';

const buildAfresh = (records) => createRebuilder(null)(records);

test('after any edits, a catalog is exactly what a first build gives, and the one before is untouched', () => {
  fc.assert(
    fc.property(fc.array(graphEdit, { minLength: 25, maxLength: 30 }), (edits) => {
      const [storeAfter, rebuild] = [createEditor(), createRebuilder()];
      let checkLast = () => {};
      for (const store of edits.map(storeAfter)) {
        const [catalog, expected] = [rebuild(store), JSON.stringify(describeCatalog(buildAfresh(store)))];
        checkLast();
        checkLast = () => expect(JSON.stringify(describeCatalog(catalog))).toBe(expected);
        checkLast();
      }
    }),
    { numRuns: 15 * Number(process.env.FUZZ_RUNS ?? 1), endOnFailure: true },
  );
});

const LOGGED_QUERY = aspects('urn:li:query:load', {
  queryProperties: { statement: { value: 'insert into db.s.t (a) select 1' } },
  querySubjects: { subjects: ['db.s.t', 'db.s.gone'].map((name) => ({ entity: urn(name) })) },
});
const copyOf = (from) => [table('db.s.t', 'a'), view('db.s.v', 'a', 'select a from t', { from })];
const labelled = (columns) => [table('db.s.t', 'a #PII'), table('db.s.u', columns)];
const PLACING = [
  LOGGED_QUERY,
  view('db.s.v', 'a', 'select a from gone'),
  view('db2.x.w', 'a', 'select a from s.gone'),
];

// Too rare for the random edits to find.
test.each([
  ['a dependency that another step stated first', copyOf({ a: 'db.s.t/a' }), copyOf({})],
  [
    'an edge that was merged with another',
    copyOf({ a: 'db.s.t/a' }),
    [table('db.s.t', 'a'), table('db.s.v', 'a', { from: { a: 'db.s.t/a' } })],
  ],
  ['a label that a kept column and a new one share', labelled('a #PII'), labelled('b #PII')],
  [
    'a label that is renamed',
    labelled('a'),
    [...labelled('a'), aspects('urn:li:tag:PII', { tagProperties: { name: 'Blue' } })],
  ],
  ['a missing table that one script places for the next', PLACING, PLACING],
])('and so it is with %s', (_, before, after) => {
  const rebuild = createRebuilder();
  rebuild(before);
  expect(describeCatalog(rebuild(after))).toEqual(describeCatalog(buildAfresh(after)));
});

const ESTATE = {
  t: table('db.s.t', 'a, b'),
  u: table('db.s.u', 'a', { from: { a: 'db.s.t/a' } }),
  v: view('db.s.v', null, 'select * from t'),
  w: view('db.s.w', null, 'select a from v'),
  x: view('db.s.x', 'a', 'select a from u'),
};
const estateWith = (edited) => Object.values({ ...ESTATE, ...edited });

test.each([
  ['nothing', {}, []],
  ['an owner and a label', { t: table('db.s.t', 'a #PII, b', { owners: ['ann'] }) }, []],
  ['a table that moves every id', { a: table('a.a.a', 'k') }, ['a.a.a']],
  ['a filter', { v: view('db.s.v', null, 'select * from t where b > 0') }, ['db.s.v']],
  ['a column of a view', { v: view('db.s.v', null, 'select a from t') }, ['db.s.v', 'db.s.w']],
  ['declared lineage', { u: table('db.s.u', 'a', { from: { a: 'db.s.t/b' } }) }, ['db.s.u']],
  ['a column of a table', { t: table('db.s.t', 'a, b, c') }, ['db.s.t', 'db.s.u', 'db.s.v', 'db.s.w']],
])('after a change to %s, only what reads it is linked again', (_, edited, holders) => {
  const memory = new LinkMemory();
  const rebuild = createRebuilder(memory);
  rebuild(estateWith({}));
  rebuild(estateWith(edited));
  expect(memory.last.linked.map(short)).toEqual(holders);
});

test('what no change touches is kept: the assets, their columns and the edges between them', () => {
  const rebuild = createRebuilder();
  const before = rebuild(estateWith({}));
  const after = rebuild(estateWith({ x: view('db.s.x', 'a', 'select a from u', { owners: ['ann'] }) }));
  const keptOf = (kind) => after[kind].filter((one) => before[kind].includes(one));
  expect(keptOf('assets').map(brief)).toEqual(['t', 'u']);
  expect(keptOf('columns').map(brief)).toEqual(['t.a', 't.b', 'u.a']);
  expect(keptOf('edges').map(({ from, to }) => [from, to].map(brief))).toEqual([['t.a', 'u.a']]);
});

test('a build that fails halfway leaves the memory as it was', () => {
  const memory = new LinkMemory();
  const rebuild = createRebuilder(memory);
  rebuild(estateWith({}));
  const edited = estateWith({ w: view('db.s.w', null, 'select b from v') });
  const link = vi.spyOn(SqlLinker.prototype, 'link').mockImplementation(() => {
    throw new Error('Cancelled');
  });
  expect(() => rebuild(edited)).toThrow('Cancelled');
  link.mockRestore();
  expect(describeCatalog(rebuild(edited))).toEqual(describeCatalog(buildAfresh(edited)));
  expect(memory.last.linked.map(short)).toEqual(['db.s.w']);
});

test('a catalog does not keep the one before it in memory', async () => {
  const rebuild = createRebuilder();
  // A view with no schema is made anew each time.
  const first = new WeakRef(rebuild(estateWith({})).assets.find(({ name }) => name === 'v'));
  const second = rebuild(estateWith({}));
  // A weak reference holds until the task that made it ends.
  await new Promise(setImmediate);
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  expect([first.deref(), second.assets.length]).toEqual([undefined, 5]);
});

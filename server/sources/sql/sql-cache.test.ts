import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { findScripts } from '@/engine/catalog/sql-scripts';
import { printTerm } from '@/engine/sql/print';
import { syntaxOf } from '@/engine/sql/syntax';
import { storeOf, table } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { lineageOf, parseHere, sqlJob, view } from '@/test/sql';
import { assembleCatalog } from './assemble-catalog';
import { parseScripts } from './parse-scripts';
import { ParserPool } from './parser-pool';
import { SqlCache } from './sql-cache';

const QUERIES = [
  'select * from t',
  'select a, b from t where c > 0',
  'select a, c from t join u on t.id = u.id',
  'select id, sum(a) as a from db.s.t group by 1 having count(*) > 1',
  'select * from t union all select * from u',
  'select x.a, y.a as b from t x left join s.t y on x.id = y.b',
  'select s, s.x as a from u',
  'select * from v',
  'select a, (select max(b) from u where u.id = w.id) as c from w',
  'with z as (select distinct * from db.other.t) select upper(a) as a, row_number() over (order by b) as c from z',
  'select t.a from db.s.gone join t using (id) natural join u',
  'select a from t; select from where',
];
const SCRIPTS = [
  'insert into u select * from t',
  'create temporary table k as select a, id from t where b = 1; insert into w (a, id) select k.a, u.id from k, u',
  'use schema other; create table db.s.u as select * from t',
];
const SCHEMAS = [null, 'id, a, b, c', 'id, b, a, c', 'ID, A', 'id, c', 'id, a, s, s.x, s.y'];

const schema = fc.constantFrom(...SCHEMAS);
const orGone = (arbitrary) => fc.option(arbitrary, { freq: 4 });
/** Each sets one entity, or with null takes it away. Two tables are called `t`, so that the name can be ambiguous. */
const edit = fc.oneof(
  fc.tuple(fc.constantFrom('db.s.t', 'db.s.u', 'db.other.t', 'db2.s.t'), orGone(fc.record({ schema }))),
  fc.tuple(
    fc.constantFrom('db.s.v', 'db.s.w', 'db.other.v'),
    orGone(fc.record({ schema, query: fc.constantFrom(...QUERIES) })),
  ),
  fc.tuple(fc.constant('job'), orGone(fc.record({ script: fc.constantFrom(...SCRIPTS) }))),
);

function recordsOf([name, { schema, query, script }]) {
  if (script) return sqlJob(script, { reads: ['db.s.u'] }).flat();
  return query ? view(name, schema, query) : table(name, schema);
}

/** All that SQL gives a catalog, as plain data. */
function describeCatalog({ assets, edges, dependencies, dangling, unparsed, sqlFacts }) {
  const facts = [...sqlFacts].map(([asset, statements]) => [
    asset,
    statements.map((facts) => [
      ...['text', 'outputs', 'joins', 'groupings', 'aggregations', 'rowSteps', 'starUses'].map(
        (key) => facts[key],
      ),
      ...['references', 'flaws', 'fieldReads', 'bareNames', 'ambiguities', 'missing'].map(
        (key) => facts[key],
      ),
    ]),
  ]);
  const tables = assets.map(({ urn, presence, columns }) => [urn, presence, columns]);
  const plain = (_key, value) => {
    if (typeof value === 'function') return value()?.map((member) => plain('', member));
    if (value?.kind === 'call' || value?.kind === 'column') return printTerm(value);
    if (value?.urn) return value.urn;
    return value?.asset && 'path' in value ? `${value.id} ${value.asset.urn} ${value.name}` : value;
  };
  return JSON.parse(JSON.stringify({ tables, edges, dependencies, dangling, unparsed, facts }, plain));
}

/** With no slots, nothing is stored or read back. */
function catalogWithoutCache(store) {
  const parsed = ({ text, dialect }) => syntaxOf(parseHere(text, dialect.grammar));
  return buildCatalog(
    store,
    findScripts(store).map((script) => ({ ...script, parsed: parsed(script) })),
  );
}

function createHome() {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  return scratch.folder;
}

test('after any sequence of edits, the cache gives exactly what no cache gives', async () => {
  const home = createHome();
  const kept = new SqlCache(home);
  // One thread parses every text, and traces each against a table that the edits will change.
  const everyText = [...QUERIES, ...SCRIPTS].map((text, at) => view(`db.s.v${at}`, null, text));
  await assembleCatalog(storeOf([table('db.s.t', 'id, a'), ...everyText]), { home });

  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(edit, fc.boolean()), { minLength: 8, maxLength: 20 }),
      async (steps) => {
        const entities = new Map([['db.s.t', { schema: 'id, a, b, c' }]]);
        for (const [[name, entity], isKept] of steps) {
          if (entity) entities.set(name, entity);
          else entities.delete(name);
          const store = storeOf([...entities].map(recordsOf));
          const cached = await assembleCatalog(store, { home, cache: isKept ? kept : undefined });
          expect(describeCatalog(cached)).toEqual(describeCatalog(catalogWithoutCache(store)));
        }
      },
    ),
    { numRuns: 40 * Number(process.env.FUZZ_RUNS ?? 1) },
  );
});

test('a tree is loaded only for a statement whose text or tables have changed', async () => {
  const home = createHome();
  const parser = new ParserPool();
  onTestFinished(() => parser.release());
  const loadedBy = (columns, text) => {
    const store = storeOf([
      table('db.s.t', columns),
      table('db.s.u', 'a'),
      view('db.s.v', null, 'select a from t'),
      view('db.s.w', null, text),
    ]);
    return new SqlCache(home).use(async (entries) => {
      const loaded = [];
      const scripts = await parseScripts(findScripts(store), { cache: entries, parser });
      const watched = scripts.map(({ parsed, ...script }) => ({
        ...script,
        parsed: { ...parsed, statements: () => loaded.push(script.text) && parsed.statements() },
      }));
      describeCatalog(buildCatalog(store, watched));
      return loaded.sort();
    });
  };
  expect(await loadedBy('a', 'select a from u')).toEqual(['select a from t', 'select a from u']);
  expect(await loadedBy('a', 'select a from u')).toEqual([]);
  expect(await loadedBy('a, b', 'select a from u')).toEqual(['select a from t']);
  expect(await loadedBy('a, b', 'select * from u')).toEqual(['select * from u']);
});

test('a cache that is kept needs no files for what its last two runs used, and forgets the rest', async () => {
  const home = createHome();
  const cache = new SqlCache(home);
  const parsesOf = async (...columns) => {
    rmSync(join(home, 'sql-cache'), { recursive: true, force: true });
    let parses = 0;
    const views = columns.map((name) => view('db.s.v', null, `select ${name} from t`));
    const store = storeOf([table('db.s.t', 'a'), ...views]);
    const catalog = await assembleCatalog(store, { home, cache, onProgress: () => parses++ });
    if (views.length > 0) expect(lineageOf(catalog)).toBe('a = t.a');
    return parses;
  };
  const counts = [];
  for (const columns of [['a'], [], ['a'], [], [], ['a']]) counts.push(await parsesOf(...columns));
  expect(counts).toEqual([1, 0, 0, 0, 0, 1]);
});

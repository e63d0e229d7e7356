import { DuckDBInstance } from '@duckdb/node-api';
import { parse } from '@polyglot-sql/sdk';
import { describe, expect, test } from 'vitest';
import { carryNothing } from '@/engine/findings/carry';
import { Exceptions } from '@/engine/policy/exceptions';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { dialectOf } from '@/engine/sql/dialects';
import { aspects, catalogOf, changedAt, chart, job, property, table, typed } from '@/test/records';
import { freshnessViolation } from './freshness-violation/freshness-violation';
import { lineageBreak } from './lineage-break/lineage-break';
import { schemaDrift } from './schema-drift/schema-drift';
import { silentDuplicate } from './silent-duplicate/silent-duplicate';

function fixesOf(detector, records, baseline = null) {
  const { drafts } = detector.run({
    catalog: catalogOf(records),
    baseline: baseline && catalogOf(baseline),
    policy: DEFAULT_POLICY,
    earlier: [],
    earlierOf: () => [],
    now: Date.UTC(2024, 0, 9),
    exceptions: new Exceptions(),
    canJudge: ({ presence }) => presence === 'live',
    isExplained: () => false,
    isAsInBaseline: () => false,
    carry: carryNothing,
  });
  return drafts.map(({ fix }) => fix());
}

function driftFile(name, before, after, options = {}, others = []) {
  const state = (types) => [table(name, null, { ...typed(types), ...options }), ...others];
  return fixesOf(schemaDrift, state(after), state(before))[0].files[0];
}

const statementsOf = ({ text }) => text.replace(/^--.*\n/gm, '').trim();
const BEFORE = { id: 'INTEGER', total: 'DECIMAL(10,2)' };
const CHANGES = {
  dropped: { id: 'INTEGER' },
  renamed: { id: 'INTEGER', amount: 'DECIMAL(10,2)' },
  narrowed: { id: 'INTEGER', total: 'DECIMAL(10,0)' },
};
const VIEW = { subTypes: { typeNames: ['View'] } };

async function runInDuckDb(...scripts) {
  const connection = await (await DuckDBInstance.create()).connect();
  for (const script of scripts.slice(0, -1)) await connection.run(script);
  return (await connection.runAndReadAll(scripts.at(-1))).getRowsJson();
}

describe.each(Object.entries(CHANGES))('the SQL for a %s column', (kind, after) => {
  test.each([
    ['t', {}],
    ['t_compat', VIEW],
  ])('gives it back in DuckDB, in %s', async (relation, options) => {
    const columns = Object.entries(after).map(([name, type]) => `7::${type} AS ${name}`);
    const { text } = driftFile('duckdb:memory.main.t', BEFORE, after, options);
    expect(
      await runInDuckDb(
        `CREATE TABLE t AS SELECT ${columns}`,
        text,
        `SELECT total::int, typeof(total) FROM ${relation}`,
      ),
    ).toEqual([[kind === 'dropped' ? null : 7, 'DECIMAL(10,2)']]);
  });

  test.each(['snowflake', 'bigquery', 'postgres', 'redshift', 'databricks', 'mysql', 'mssql', 'trino'])(
    'parses in %s',
    (platform) => {
      const file = driftFile(`${platform}:db.s.t`, BEFORE, after);
      expect([file.name.split('.').at(-1), parse(file.text, dialectOf(platform).grammar).success]).toEqual([
        'sql',
        true,
      ]);
    },
  );
});

test.each([
  ['snowflake:instance.db.s.t', 'ALTER TABLE "DB"."S"."T" ALTER COLUMN "CODE" SET DATA TYPE varchar(9);'],
  ['mysql:shop.t', 'ALTER TABLE `shop`.`t` MODIFY COLUMN `code` varchar(9);'],
  ['mssql:db.dbo.t', 'ALTER TABLE [dbo].[t] ALTER COLUMN [code] varchar(9);'],
])('a length is restored in the dialect of %s', (name, sql) => {
  expect(statementsOf(driftFile(name, { code: 'varchar(9)' }, { code: 'varchar(3)' }))).toBe(sql);
});

test('a migration names each reader with its owner, and a topic gets a checklist instead', () => {
  const readers = (name) => [
    table('b', 'sum', { from: { sum: `${name}/total` }, owners: ['ana'] }),
    chart('Sales', ['b/sum']),
  ];
  const [migration, notes] = ['db.s.t', 'kafka:t'].map((name) =>
    driftFile(name, BEFORE, CHANGES.dropped, {}, readers(name)),
  );
  expect(migration.text).toContain('--   Snowflake b (sum), owned by ana\n');
  expect(migration.text).toContain('--   Looker Sales, with no owner\n');
  expect(notes).toMatchObject({ name: 'repair-t-total.md', text: expect.stringContaining('owned by `ana`') });
});

describe('hostile catalog text', () => {
  const attack = '"; DROP TABLE victim; --';

  test('runs as names and comments only', async () => {
    const reader = table('b', 'x', {
      reads: ['duckdb:t'],
      datasetProperties: { name: 'b' },
      owners: ['eve'],
    });
    const owner = aspects('urn:li:corpuser:eve', {
      corpUserInfo: { displayName: '\nDROP TABLE victim;\r{{ x }}' },
    });
    const { name, text } = driftFile(
      'duckdb:t',
      { id: 'INT', [`../${attack}`.replaceAll('.', '')]: 'INT' },
      { id: 'INT' },
      {},
      [reader, owner],
    );
    expect(name).toMatch(/^[\w-]+\.sql$/);
    expect(text).not.toContain('{{');
    expect(
      await runInDuckDb(
        'CREATE TABLE t (id INT); CREATE TABLE victim (id INT)',
        text,
        'SELECT count(*)::int FROM duckdb_columns',
      ),
    ).toEqual([[3]]);
  });

  test('in a type is left out of the SQL', () => {
    expect(
      statementsOf(driftFile('duckdb:t', { id: 'INT', x: `INT${attack}` }, { id: 'INT' })),
    ).not.toContain('DROP');
  });

  test('stays inside a code span in Markdown', () => {
    const hostile = aspects('urn:li:chart:(looker,c)', { chartInfo: { title: '`\n# <img> [a](b) @all' } });
    const [{ files }] = fixesOf(lineageBreak, [
      table('a', 'x', { removed: true }),
      chart('c', ['a/x']),
      hostile,
    ]);
    expect(files[0].text).toContain('- [ ] `` Looker ` # <img> [a](b) @all ``, with no owner\n');
  });
});

test('the repair of broken lineage offers the tables that could take over', () => {
  const [{ files }] = fixesOf(lineageBreak, [
    table('db.old.rates', 'a, b, c', { removed: true }),
    table('db.new.rates', 'a, b, c, d'),
    table('db.mart.copy', 'a, b, c', { reads: ['db.old.rates'] }),
  ]);
  expect(files[0].text.match(/.* has .*/g)).toEqual([
    '- [ ] `Snowflake db.new.rates` has its name and all its columns.',
  ]);
});

test('the repair of a pipeline names its job, and rebuilds sources before their readers', () => {
  const stale = (name, reads) =>
    table(name, 'id', { ...property('sla', 'Daily'), ...changedAt(Date.UTC(2024, 0)), reads });
  const [{ warning, files }] = fixesOf(freshnessViolation, [
    job('nightly', 'load', { outputs: ['a'], owners: ['ana'] }),
    stale('a', []),
    stale('b', ['a', 'c']),
    stale('c', ['a']),
  ]);
  expect(warning.name).toBe('Stale');
  expect(files[0].text).toContain('Read the last runs of `Airflow load`, owned by `ana`');
  expect(files[0].text.match(/(?<=^- \[ \] `Snowflake )\w/gm)).toEqual(['a', 'c', 'b']);
});

describe('the fix for duplicates', () => {
  const like = (name, options = {}) => table(name, 'sku, price, weight, colour, brand', options);

  test('deprecates every copy, after which nothing is found', () => {
    const records = [like('db.a.items'), like('db.b.items', { owners: ['ana'] }), like('db.c.items')];
    const [{ catalog: fix }] = fixesOf(silentDuplicate, records);
    expect([fix.replacement, ...fix.assets].map(({ qualifiedName }) => qualifiedName)).toEqual([
      'db.b.items',
      'db.a.items',
      'db.c.items',
    ]);
    const deprecations = fix.assets.map(({ urn }) => aspects(urn, { deprecation: { deprecated: true } }));
    expect(fixesOf(silentDuplicate, [...records, ...deprecations])).toEqual([]);
  });

  test("does not deprecate what may be an application's own table", () => {
    const [fix] = fixesOf(silentDuplicate, [
      like('postgres:shop.items'),
      like('db.a.items', { owners: ['ana'] }),
    ]);
    expect([fix.catalog, fix.files.length]).toEqual([undefined, 1]);
  });
});

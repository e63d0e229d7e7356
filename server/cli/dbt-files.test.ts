import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { lineamentJson } from '@/test/cli';
import { artifactsOf } from '@/test/dbt';
import { genericTest, macro, set, shop, templated } from '@/test/dbt-sites';
import { COVERED } from '@/test/pull-request';
import { createScratch } from '@/test/scratch';

// What only the files of a dbt project say: the header of a seed, and the lines of its YAML and macros.

const scratch = createScratch();
afterAll(scratch.remove);
const policy = scratch.write('policy.json', COVERED);

function writeProject(name, side, files) {
  const { manifest, catalog } = artifactsOf(side);
  const artifacts = {
    'target/manifest.json': JSON.stringify(manifest),
    'target/catalog.json': JSON.stringify(catalog),
  };
  for (const [path, text] of Object.entries({ 'dbt_project.yml': 'name: shop\n', ...artifacts, ...files })) {
    mkdirSync(dirname(join(scratch.folder, name, path)), { recursive: true });
    writeFileSync(join(scratch.folder, name, path), text);
  }
  return join(scratch.folder, name);
}

test('impact gives the file and line of each site', async () => {
  const recent = "{% macro recent() %}\n{% if var('fast') %}\nwhere status is null{% endif %}{% endmacro %}";
  const side = shop(
    undefined,
    genericTest('not_null', { column_name: 'status' }),
    set(
      { materialized: 'table', 'post-hook': ['delete from {{ this }} where status is null'] },
      { patch_path: 'shop://models/shop.yml' },
    ),
    templated('report', 'select id from {orders} {{ recent() }}', 'select id from {orders}'),
    macro('recent', recent),
  );
  const columns = '    columns:\r\n      - name: id # not status\r\n      - name: status\r\n';
  const project = writeProject('lines', side, {
    'dbt_project.yml':
      'name: shop\nmodels:\n  shop:\n    +post-hook: >\n      delete from {{ this }}\n      where status is null\n',
    'models/shop.yml': `models:\r\n  - name: other\r\n${columns}  - name: orders\r\n${columns}`,
    'macros/m.sql': `-- Filters by status\n\n${recent}`,
  });
  const { affected } = await lineamentJson([
    'impact',
    '--from',
    project,
    '--asset',
    'orders',
    '--column',
    'status',
    '--drop',
  ]);
  expect(affected.map(({ site, location }) => `${site.kind} ${location.file}:${location.line}`)).toEqual([
    'hook dbt_project.yml:6',
    'test models/shop.yml:9',
    'macro macros/m.sql:5',
  ]);
});

const SEED = 'code,rate\nA,1\n';
let sides = 0;

function seeded(csv, { onDisk = csv, config = { full_refresh: true } } = {}) {
  const checksum = createHash('sha256').update(csv.replace(/\s+$/, '')).digest('hex');
  const rates = {
    ...{ resource_type: 'seed', original_file_path: 'seeds/rates.csv', raw_code: '', compiled_code: null },
    ...{ checksum: { name: 'sha256', checksum }, config: { materialized: 'seed', ...config } },
  };
  const models = { rates: '', report: 'select sum(rate) as rate from {rates}' };
  const side = { sources: {}, models, nodes: { rates }, built: { rates: 'code:VARCHAR, rate' } };
  return writeProject(`seeded-${sides++}`, side, { 'seeds/rates.csv': onDisk });
}

test.each([
  ['new rows', `${SEED}B,2\n`, {}, []],
  [
    'the same header as a spreadsheet saves it',
    '\ufeff"code";"rate"\r\n"A";1\r\n',
    { config: { delimiter: ';' } },
    [],
  ],
  ['a renamed column', 'code,share\nA,1\n', {}, ['rename breaking']],
  ['text among its numbers', `${SEED}B,n/a\n`, {}, ['retype breaking']],
  [
    'a new column, with no full refresh',
    'code,rate,note\nA,1,x\n',
    { config: {} },
    ['add safe', 'seed-header breaking'],
  ],
  ['a file that is not the one that dbt saw', 'code\nA\n', { onDisk: SEED }, ['unreadable cannot-tell']],
])('check reads a seed with %s', async (_, csv, options, expected) => {
  const { changes } = await lineamentJson([
    'check',
    '--base',
    seeded(SEED),
    '--head',
    seeded(csv, options),
    '--policy',
    policy,
  ]);
  expect(changes.map(({ kind, status }) => `${kind} ${status}`)).toEqual(expected);
});

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { assembleCatalog } from '@/server/sources/sql/assemble-catalog';
import { lineament } from '@/test/cli';
import { table, urn } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { lineageOf } from '@/test/sql';
import { openSources } from '../open-sources';
import { readSources } from '../read-sources';

const scratch = createScratch();
afterAll(scratch.remove);

const metadata = (kind, version = 12) => ({
  dbt_schema_version: `https://schemas.getdbt.com/dbt/${kind}/v${version}.json`,
  adapter_type: 'snowflake',
});
const node = (resource_type, name, parents = [], more = {}) => ({
  resource_type,
  name,
  database: 'DB',
  schema: 'S',
  package_name: 'shop',
  depends_on: { nodes: parents },
  ...more,
});

const MANIFEST = {
  metadata: metadata('manifest'),
  sources: {
    'source.shop.raw.people': node('source', 'people', [], {
      identifier: 'RAW',
      tags: ['core'],
      freshness: { warn_after: { count: 12, period: 'hour' }, error_after: { count: null, period: null } },
      columns: { email: { name: 'email', meta: { contains_pii: true } } },
    }),
  },
  nodes: {
    'seed.shop.raw': node('seed', 'raw', [], { config: { meta: { owner: '@loaders' } } }),
    'model.shop.inner': node('model', 'inner', ['source.shop.raw.people'], {
      config: { materialized: 'ephemeral' },
    }),
    'model.shop.mailing': node('model', 'mailing', ['model.shop.inner'], {
      alias: 'v',
      group: 'crm',
      raw_code: "select * from {{ ref('inner') }}",
      compiled_code:
        'with __dbt__cte__inner as (select email as contact from db.s.raw where id > 0) select * from __dbt__cte__inner',
    }),
    'snapshot.shop.history': node('snapshot', 'history', ['model.shop.mailing'], {
      compiled_code: 'select * from "DB"."S"."V"',
    }),
    'model.shop.scores': node('model', 'scores', ['model.shop.mailing'], {
      language: 'python',
      compiled_code: 'def model(dbt, session): ...',
    }),
    'test.shop.unique': node('test', 'unique', ['model.shop.mailing']),
  },
  groups: { 'group.shop.crm': { name: 'crm', owner: { email: 'crm@example.com' } } },
  exposures: {
    'exposure.shop.board': {
      ...node('exposure', 'board', ['model.shop.inner']),
      type: 'dashboard',
      owner: { name: 'Sales' },
    },
  },
};
const CATALOG = {
  metadata: metadata('catalog', 1),
  nodes: {
    'seed.shop.raw': {
      columns: {
        EMAIL: { name: 'EMAIL', type: 'TEXT', index: 2 },
        ID: { name: 'ID', type: 'NUMBER', index: 1 },
      },
    },
  },
};
const FRESHNESS = {
  metadata: metadata('sources', 3),
  results: [{ unique_id: 'source.shop.raw.people', max_loaded_at: '2026-01-02T03:00:00+00:00' }],
};

mkdirSync(join(scratch.folder, 'project', 'built'), { recursive: true });
scratch.write('project/dbt_project.yml', 'name: shop\ntarget-path: "built"\n');
const manifestPath = scratch.write('project/built/manifest.json', MANIFEST);
scratch.write('project/built/catalog.json', CATALOG);
scratch.write('project/built/sources.json', FRESHNESS);
scratch.write('project/built/graph_summary.json', { linked: {} });

async function load(...references) {
  return assembleCatalog((await readSources(await openSources(references, undefined))).store, {
    home: scratch.folder,
  });
}

test.each(['project', 'project/built', 'project/built/manifest.json'])(
  'a project is read from %s',
  async (path) => {
    const catalog = await load(join(scratch.folder, path));
    expect(catalog.dependencies.map(({ from, to }) => `${from.name} > ${to.name}`).sort()).toEqual([
      'mailing > history',
      'mailing > scores',
      'raw > board',
      'raw > mailing',
    ]);
    expect([lineageOf(catalog), lineageOf(catalog, 'history')]).toEqual([
      'contact = raw.EMAIL | raw.ID',
      'contact = v.contact; dbt_scd_id; dbt_updated_at; dbt_valid_from; dbt_valid_to',
    ]);
    expect(catalog.unparsed).toMatchObject([
      { asset: { name: 'scores' }, reason: expect.stringContaining('Python') },
    ]);
    expect(catalog.byUrn.get(urn('dbt:db.s.v')).owners).toMatchObject([{ name: 'crm@example.com' }]);
    expect(catalog.byUrn.get(urn('dbt:db.s.raw'))).toMatchObject({
      owners: [{ name: 'loaders' }],
      labels: [{ name: 'core' }],
      columns: [
        { name: 'ID', type: 'number' },
        { name: 'EMAIL', labels: [{ name: 'contains_pii' }] },
      ],
      customProperties: { freshness_warn_after: '12 hours' },
      lastChange: { at: Date.UTC(2026, 0, 2, 3) },
    });
  },
);

test.each([
  [
    'its dbt id',
    [
      table('dbt:prod.marts.mailing', 'contact #PII', {
        sibling: 'prod.marts.mailing',
        datasetProperties: { customProperties: { dbt_unique_id: 'model.shop.mailing' } },
      }),
      table('prod.marts.mailing', 'CONTACT'),
    ],
    'prod.marts.mailing',
  ],
  ['the end of its name', [table('eu.DB.S.V', 'CONTACT #PII')], 'eu.DB.S.V'],
  ['its own URN', [table('dbt:db.s.v', 'contact #PII', { owners: ['ana'] })], 'dbt:db.s.v'],
])(
  "a node merges with DataHub's asset by %s, in either order, and keeps its labels",
  async (_, records, name) => {
    const exported = scratch.write('datahub.json', records.flat());
    for (const references of [
      [manifestPath, exported],
      [exported, manifestPath],
    ]) {
      const catalog = await load(...references);
      const asset = catalog.byUrn.get(urn('dbt:db.s.v'));
      expect(asset).toMatchObject({ urn: urn(name), columns: [{ labels: [{ name: 'PII' }] }] });
      expect(catalog.edgesInto(asset.columns[0])).toMatchObject([{ from: { name: 'EMAIL' }, origin: 'sql' }]);
    }
  },
);

test('a manifest with no compiled SQL names the command that makes it', async () => {
  const parsedOnly = JSON.stringify(MANIFEST, (key, value) => (key === 'compiled_code' ? undefined : value));
  const { stdout, stderr } = await lineament([
    'lineage',
    '--from',
    scratch.write('parsed.json', parsedOnly),
    '--format',
    'json',
  ]);
  expect(stderr).toContain('Run `dbt compile`');
  expect(JSON.parse(stdout).unparsed).toContainEqual({
    asset: urn('dbt:db.s.v'),
    reason: expect.stringContaining('dbt compile'),
  });
});

test.each([
  ['old.json', { ...MANIFEST, metadata: metadata('manifest', 4) }, 'old.json is a v4 manifest'],
  ['cut.json', JSON.stringify(MANIFEST).slice(0, 400), 'cut.json is truncated'],
  ['odd.json', { ...MANIFEST, nodes: { a: { name: 1 } } }, 'odd.json is not as dbt writes it. At nodes / a'],
  ['alone.json', CATALOG, "needs the project's manifest.json"],
])('%s is refused with its cause', async (name, content, cause) => {
  await expect(load(scratch.write(name, content))).rejects.toThrow(cause);
});

test('a project that was never built says what to run', async () => {
  mkdirSync(join(scratch.folder, 'unbuilt'));
  scratch.write('unbuilt/dbt_project.yml', 'name: shop');
  await expect(load(join(scratch.folder, 'unbuilt'))).rejects.toThrow('Run `dbt docs generate`');
});

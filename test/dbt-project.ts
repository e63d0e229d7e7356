// A dbt project in memory, compiled by a few substitutions. What needs real Jinja gives its own compiled SQL.

import { applyRecord } from '@/engine/catalog/aspects/records';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { applyArtifacts } from '@/engine/catalog/dbt/apply-artifacts';
import { reviewChange } from '@/engine/change/review-change';
import { planFix } from '@/engine/dbt-fix/plan-fix';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { catalogOfStore, parseHere } from './sql';

const SOURCES = {
  orders: { id: 'integer', customer_id: 'integer', amount: 'decimal(10,2)', note: 'varchar' },
  customers: { id: 'integer', name: 'varchar', amount: 'decimal(10,2)' },
};
const CALL = /\{\{\s*(?:source\('raw', |ref\()'(\w+)'\)\s*\}\}/g;

const isEphemeral = (raw) => raw?.includes("materialized='ephemeral'");

export function render(raw, models = {}) {
  return raw
    .replace(/\{\{ config\(.*?\) \}\}|\{#.*?#\}/g, '')
    .replace(CALL, (_, name) =>
      isEphemeral(models[name]?.raw ?? models[name]) ? `__dbt__cte__${name}` : `db.main.${name}`,
    );
}

/** `models` gives each its SQL, or `{ raw, compiled, ...more of its node }`. `change` is `{ kind, to }`. */
export async function planOf(
  { models = {}, files = {}, adapter = 'duckdb', records = [], seeds = {} },
  place,
  change,
) {
  const idOf = (name) =>
    name in models ? `model.shop.${name}` : name in seeds ? `seed.shop.${name}` : `source.shop.raw.${name}`;
  const nodeOf = (name, more) => [
    idOf(name),
    {
      name,
      resource_type: idOf(name).split('.')[0],
      package_name: 'shop',
      database: 'db',
      schema: 'main',
      ...more,
    },
  ];
  const texts = new Map(Object.entries(files));
  const nodes = Object.entries(models).map(([name, given]) => {
    const {
      raw,
      compiled = render(raw, models),
      ...more
    } = typeof given === 'string' ? { raw: given } : given;
    if (!texts.has(`${name}.sql`)) texts.set(`${name}.sql`, raw);
    return nodeOf(name, {
      ...{ raw_code: raw.trim(), compiled_code: compiled, original_file_path: `${name}.sql` },
      config: { materialized: isEphemeral(raw) ? 'ephemeral' : 'table', meta: { owner: 'ana' } },
      depends_on: {
        nodes: [...raw.matchAll(/(?:source\('raw', |ref\()'(\w+)'/g)].map(([, read]) => idOf(read)),
      },
      ...more,
    });
  });
  const tablesOf = (tables) =>
    Object.fromEntries(
      Object.entries(tables).map(([name, columns]) => [
        idOf(name),
        {
          columns: Object.fromEntries(
            Object.entries(columns).map(([column, type], index) => [column, { name: column, type, index }]),
          ),
        },
      ]),
    );
  const manifest = {
    metadata: { adapter_type: adapter },
    nodes: Object.fromEntries([
      ...nodes,
      ...Object.keys(seeds).map((name) => nodeOf(name, { original_file_path: `${name}.csv` })),
    ]),
    sources: Object.fromEntries(Object.keys(SOURCES).map((name) => nodeOf(name))),
  };

  const store = new AspectStore();
  for (const record of records.flat()) applyRecord(store, record);
  applyArtifacts(store, { manifest, catalog: { nodes: tablesOf(seeds), sources: tablesOf(SOURCES) } });
  const catalog = catalogOfStore(store);
  const [asset, column] = place.split('.');
  const review = reviewChange(catalog, DEFAULT_POLICY, { asset, column, change }, 0);
  const plan = await planFix({
    catalog,
    review,
    project: { name: 'shop', manifest, files: texts },
    parse: async (...args) => parseHere(...args),
  });
  return {
    ...plan,
    review,
    edited: Object.fromEntries(plan.edits.map(({ path, after }) => [path.replace(/\.sql$/, ''), after])),
    left: plan.leftovers.map(({ name, kind }) => `${name}: ${kind}`),
  };
}

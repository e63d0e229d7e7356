import { join } from 'node:path';
import { expect, test } from 'vitest';
import { memoize } from '@/engine/base/collections';
import { manifestSchema } from '@/engine/catalog/dbt/artifacts';
import { reviewChange } from '@/engine/change/review-change';
import { planFix } from '@/engine/dbt-fix/plan-fix';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { loadStore } from '@/server/cli/load';
import { assembleCatalog } from '@/server/sources/sql/assemble-catalog';
import { withChecker } from '@/server/sources/sql/sql-checker';
import { createScratch } from '../scratch';
import { PUBLIC_DATA, readJson } from './public-data';

const CHANGES = [{ kind: 'rename', to: 'renamed' }, { kind: 'retype', to: 'boolean' }, { kind: 'drop' }];
const jinjaAndComments = (sql) => sql.match(/\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|--[^\n]*/gs);

test.each([
  ['jaffle-databricks-v12', 4],
  ['stripe-postgres-v12', 131],
])("edits of %s's own files keep their Jinja and comments", async (name, stride) => {
  const folder = join(PUBLIC_DATA, 'data', 'dbt', name);
  const scratch = createScratch();
  const catalog = await assembleCatalog((await loadStore([folder])).store, { home: scratch.folder });
  scratch.remove();
  const manifest = manifestSchema.parse(readJson(join(folder, 'manifest.json')));
  const models = Object.values(manifest.nodes).filter((node) => /model|snapshot/.test(node.resource_type));
  const files = new Map(models.map((node) => [node.original_file_path, node.raw_code]));
  const project = { name: models[0].package_name, manifest, files };
  const columns = catalog.columns.filter(({ asset }, at) => asset.subtype === 'Model' && at % stride === 0);

  const edits = await withChecker(async (checker) => {
    const parseIn = memoize((grammar) => memoize((text) => checker.parse(text, grammar)));
    const all = [];
    for (const { asset, name: column } of columns) {
      for (const change of CHANGES) {
        const review = reviewChange(catalog, DEFAULT_POLICY, { asset: asset.urn, column, change }, 0);
        const plan = await planFix({
          catalog,
          review,
          project,
          parse: (text, grammar) => parseIn(grammar)(text),
        });
        expect(plan.leftovers.filter(({ kind }) => kind === 'stale')).toEqual([]);
        all.push(...plan.edits);
      }
    }
    return all;
  });
  console.log(`${name}: ${edits.length} files edited for ${columns.length} columns`);
  expect(edits.length).toBeGreaterThan(columns.length);
  for (const { before, after } of edits) expect(jinjaAndComments(after)).toEqual(jinjaAndComments(before));
});

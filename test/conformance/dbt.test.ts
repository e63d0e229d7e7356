import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { groupBy } from '@/engine/base/collections';
import { lineamentJson } from '../cli';
import { createScratch } from '../scratch';
import { PUBLIC_DATA, readJson } from './public-data';

const PROJECTS = join(PUBLIC_DATA, 'data', 'dbt');
const scratch = createScratch();
afterAll(scratch.remove);

/** The columns whose sources differ from sqlglot's, out of those that it resolved. */
function compareWithSqlglot(folder, { edges }) {
  const { nodes, sources } = readJson(join(folder, 'manifest.json'));
  const { columns, disputed } = readJson(join(folder, 'expected-lineage.json'));
  const placeOf = (reference) => {
    const [, id, column] = /^(source\.[^.]+\.[^.]+\.[^.]+|\w+\.[^.]+\.[^.]+)\.(.+)$/.exec(reference);
    const { database, schema, identifier, alias } = nodes[id] ?? sources[id];
    return `urn:li:dataset:(urn:li:dataPlatform:dbt,${`${database}.${schema}.${identifier ?? alias}`.toLowerCase()},PROD) ${column}`;
  };
  const keyOf = ({ asset, column }) => `${asset} ${column?.toLowerCase()}`;
  const ours = groupBy(edges, ({ to }) => keyOf(to));
  // An ephemeral model is traced through, so it has no columns of its own.
  const targets = Object.keys(columns).filter(
    (target) => nodes[target.split('.').slice(0, 3).join('.')].config.materialized !== 'ephemeral',
  );
  const differing = targets.filter((target) => {
    const found = (ours.get(placeOf(target)) ?? [])
      .map(({ from }) => keyOf(from))
      .sort()
      .join();
    return ![columns[target], disputed[target]].some(
      (expected) => expected && [...new Set(expected.map(placeOf))].sort().join() === found,
    );
  });
  return { total: targets.length, differing };
}

describe.each(readdirSync(PROJECTS))('%s', (name) => {
  const folder = join(PROJECTS, name);

  test("has exactly sqlglot's sources for at least 99% of its columns", async () => {
    const { total, differing } = compareWithSqlglot(
      folder,
      await lineamentJson(['lineage', '--from', folder]),
    );
    console.log(`${name}: ${total - differing.length} of ${total} columns agree`);
    expect(differing.length / total).toBeLessThanOrEqual(0.01);
  });

  test('infers its columns when there is no catalog.json', async () => {
    const manifest = scratch.write(`${name}.json`, readJson(join(folder, 'manifest.json')));
    const { total, differing } = compareWithSqlglot(
      folder,
      await lineamentJson(['lineage', '--from', manifest]),
    );
    console.log(`${name}, manifest alone: ${total - differing.length} of ${total} columns agree`);
    expect(differing.length / total).toBeLessThanOrEqual(0.05);
  });
});

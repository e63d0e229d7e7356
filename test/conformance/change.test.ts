import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lineamentJson } from '../cli';
import { createScratch } from '../scratch';
import { PUBLIC_DATA, readJson } from './public-data';

const PROJECTS = join(PUBLIC_DATA, 'data', 'dbt');

test('in the showcase, dropping orders.billing_address_id breaks order_details, which only joins on it', async () => {
  const { verdict, affected } = await lineamentJson([
    ...['impact', '--from', join(PUBLIC_DATA, 'data', 'catalogs', 'showcase-ecommerce')],
    ...[
      '--asset',
      'urn:li:dataset:(urn:li:dataPlatform:snowflake,b2fd91.order_entry_db.order_entry.orders,PROD)',
    ],
    ...['--column', 'billing_address_id', '--drop'],
  ]);
  expect(verdict).toBe('breaking');
  expect(affected.filter(({ direct }) => direct)).toMatchObject([
    {
      asset: expect.stringContaining('analytics.order_details,'),
      column: null,
      effect: 'hard-break',
      expression: expect.stringMatching(/^JOIN /),
    },
  ]);
});

test.each(readdirSync(PROJECTS).filter((name) => !name.includes('.')))(
  '%s, reformatted and built into other schemas, has no change and no new finding',
  async (name) => {
    const scratch = createScratch();
    onTestFinished(scratch.remove);
    const base = join(PROJECTS, name);
    const manifest = readJson(join(base, 'manifest.json'));
    const built = Object.values(manifest.nodes).filter(
      ({ relation_name: relation, resource_type: type }) => relation && type !== 'test',
    );
    const moves = built.map((node) => [
      node.relation_name,
      node.relation_name.replace(new RegExp(`\\b${node.schema}(?=["\`]?\\.[^.]+$)`), `pr_7_${node.schema}`),
    ]);
    // Stripe's sources are its seeds, and move with them.
    const seeded = Object.values(manifest.sources).filter((source) =>
      built.some(({ schema }) => schema === source.schema),
    );
    for (const node of [...built, ...seeded]) {
      node.schema = `pr_7_${node.schema}`;
      const moved = moves.reduce((code, [from, to]) => code?.replaceAll(from, to), node.compiled_code);
      node.compiled_code = moved && `-- A new comment\n${moved.replaceAll('\n', '\n  ')}`;
    }
    scratch.write('manifest.json', manifest);
    scratch.write('catalog.json', readJson(join(base, 'catalog.json')));
    const report = await lineamentJson(['check', '--base', base, '--head', scratch.folder, '--strict']);
    expect([report.verdict, report.changes, report.findings]).toEqual(['safe', [], []]);
  },
);

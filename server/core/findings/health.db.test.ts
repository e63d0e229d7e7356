import { describe, expect, test } from 'vitest';
import { DAY } from '@/engine/base/duration';
import { changedAt, property, table, takenAt, typed } from '@/test/records';
import { useServices } from '@/test/services';

const harness = useServices();

/** Imports the first state. `after` scans another, and gives each of the detector's findings as "shelf: title". */
async function follow(detector, first) {
  const catalogId = await harness.importCatalog(first);
  const list = () => harness.findings(catalogId, { detector: [detector] });
  return {
    list,
    async after(records) {
      await harness.rescan(catalogId, records);
      return (await list()).map(({ shelf, title }) => `${shelf}: ${title}`).sort();
    },
    async dismiss() {
      const ids = (await list()).map(({ id }) => id);
      await harness.api.findings.dismiss({ catalogId, ids, reason: 'Meant', until: null });
    },
  };
}

describe('schema drift', () => {
  const state = (types) => [
    table('a', null, typed({ id: 'int', ...types })),
    table('b', 'x', { from: { x: 'a/x' } }),
  ];
  const ORIGINAL = state({ x: 'varchar(9)' });

  test('stays open and unchanged while the baseline moves on, until the column is back', async () => {
    const { after, list } = await follow('schema-drift', ORIGINAL);
    expect(await after(state({}))).toEqual(['open: a.x was dropped']);
    const [{ id, severity, summary }] = await list();
    expect(await after(state({}))).toEqual(['open: a.x was dropped']);
    expect(await after([table('a'), table('b', 'x')])).toEqual(['open: a.x was dropped']);
    await after(state({}));
    expect(await list()).toMatchObject([{ id, severity, summary }]);
    expect(await after(ORIGINAL)).toEqual(['resolved: a.x was dropped']);
  });

  test('is measured against the first type, so neither half a repair nor the whole one misleads it', async () => {
    const { after } = await follow('schema-drift', ORIGINAL);
    expect(await after(state({ x: 'int' }))).toEqual(['open: a.x changed to int']);
    expect(await after(state({ x: 'varchar(5)' }))).toEqual(['open: a.x narrowed to varchar(5)']);
    expect(await after(ORIGINAL)).toEqual(['resolved: a.x narrowed to varchar(5)']);
  });

  test('remembers a rename, and does not take its reversal for another', async () => {
    const { after } = await follow('schema-drift', ORIGINAL);
    await after(state({ y: 'varchar(9)' }));
    expect(await after(state({ y: 'varchar(9)' }))).toEqual(['open: a.x looks renamed to y']);
    expect(await after(ORIGINAL)).toEqual(['resolved: a.x looks renamed to y']);
  });

  test('is accepted by a dismissal, until it goes further', async () => {
    const { after, dismiss } = await follow('schema-drift', ORIGINAL);
    await after(state({ x: 'varchar(5)' }));
    await dismiss();
    expect(await after(state({ x: 'varchar(5)' }))).toEqual(['dismissed: a.x narrowed to varchar(5)']);
    expect(await after(state({ x: 'varchar(7)' }))).toEqual(['dismissed: a.x narrowed to varchar(7)']);
    expect(await after(state({ x: 'varchar(2)' }))).toEqual(['open: a.x narrowed to varchar(2)']);
  });

  test('passes to a copy that is not repaired with its source', async () => {
    const chain = (a, b) => [
      table('a', a),
      table('b', b, { reads: ['a'], from: b.includes('x') ? { x: 'a/x' } : {} }),
    ];
    const { after } = await follow('schema-drift', chain('id, x', 'id, x'));
    await after(chain('id', 'id'));
    expect(await after(chain('id', 'id'))).toEqual(['open: a.x was dropped']);
    expect(await after(chain('id, x', 'id'))).toEqual(['open: b.x was dropped', 'resolved: a.x was dropped']);
  });
});

test('a stale table resolves when it loads, not when its source stops too or its timestamp is lost', async () => {
  const TAKEN = Date.UTC(2024, 5);
  const daily = (name, days, reads = []) =>
    table(name, 'id', {
      ...property('sla', 'Daily'),
      ...(days !== null && changedAt(TAKEN - days * DAY)),
      reads,
    });
  const state = (a, b) => takenAt(TAKEN, [daily('a', a), daily('b', b, ['a'])]);
  const [a, b] = ['a has not changed for 2 days', 'b has not changed for 5 days'];
  const { after } = await follow('freshness-violation', state(0, 5));
  expect(await after(state(2, 5))).toEqual([`open: ${a}`, `open: ${b}`]);
  expect(await after(state(0, 5))).toEqual([`open: ${b}`, `resolved: ${a}`]);
  expect(await after(state(0, null))).toEqual([`open: ${b}`, `resolved: ${a}`]);
  expect(await after(state(0, 0))).toEqual([`resolved: ${a}`, `resolved: ${b}`]);
});

test('duplicates stay one finding when the one to keep changes, and resolve on deprecation', async () => {
  const state = (options) =>
    ['items', 'items_v2'].map((name, at) => table(name, 'sku, price, weight, colour, brand', options[at]));
  const { after } = await follow('silent-duplicate', state([]));
  const title = 'items looks like a copy of items_v2';
  expect(await after(state([{}, { owners: ['ana'] }]))).toEqual([`open: ${title}`]);
  expect(await after(state([{ deprecation: { deprecated: true } }]))).toEqual([`resolved: ${title}`]);
});

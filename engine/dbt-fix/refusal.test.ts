import { expect, test } from 'vitest';
import { reviewChange } from '@/engine/change/review-change';
import { parsePolicyText } from '@/engine/policy/policy-text';
import { catalogOf, chart, table, urn } from '@/test/records';
import { refusalOf } from './refusal';

const VISIBLE =
  '{ name: snowflake, connected: true }, { name: looker, connected: true, hostsConsumers: true }';
const DARK = `${VISIBLE}, { name: tableau, connected: false, hostsConsumers: true }`;

function refusalUnder(platforms, now = 0) {
  const catalog = catalogOf([
    table('db.s.orders', 'id, total'),
    table('db.s.revenue', 'sum', { from: { sum: 'db.s.orders/total' }, owners: ['finance'] }),
    chart('Monthly', ['db.s.revenue/sum']),
  ]);
  const request = { asset: 'orders', column: 'total', change: { kind: 'rename', to: 'amount' } };
  return refusalOf(reviewChange(catalog, parsePolicyText(`platforms: [${platforms}]`, 'test'), request, now));
}

test('a covered graph is not refused, nor one whose dark platform holds only sources', () => {
  expect(refusalUnder(VISIBLE)).toBeNull();
  expect(refusalUnder(`${VISIBLE}, { name: kafka, connected: false, hostsConsumers: false }`)).toBeNull();
});

test('a refusal names the dark platform and the missing metadata, and proposes a Decision on the table', () => {
  const { summary, blindSpots, decision } = refusalUnder(DARK);
  expect(summary).toBe(
    'No code is written: consumers in Tableau cannot be seen, so a fix could not be known to be complete.',
  );
  expect(decision).toMatchObject({
    subtype: 'Decision',
    title: 'Held: Renaming orders.total to amount',
    assets: [urn('db.s.orders')],
  });
  for (const part of [
    blindSpots[0].remedy,
    'At least 2 places',
    'Snowflake revenue.sum: hard break, owned by finance',
  ])
    expect(decision.text).toContain(part);
});

test('the same refusal is the same document on another day', () => {
  expect(refusalUnder(DARK, 1e12).decision).toEqual(refusalUnder(DARK).decision);
});

test('with no inventory, it says that', () => {
  expect(refusalUnder('').summary).toContain('nothing says which platforms read this data');
});

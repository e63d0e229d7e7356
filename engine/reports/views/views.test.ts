import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { catalogOf, short, table, urn } from '@/test/records';
import { shop } from '@/test/shop';
import { lineageView } from './lineage-view';
import { proofView } from './proof-view';
import { searchCatalog } from './search';
import { createViewContext } from './view-context';

const contextOf = (records) => createViewContext(catalogOf(records), DEFAULT_POLICY);
const context = contextOf(shop());
const place = (asset, column = null) => ({ asset: urn(asset), column });
const linksOf = ({ links }, state) =>
  links.filter((link) => link.state === state).map(({ from, to }) => `${short(from)} > ${short(to)}`);
const trace = (focus, options = {}, on = context) =>
  lineageView(on, { focus, direction: null, expand: [], showUnconfirmed: false, ...options });

describe('the lineage of a column', () => {
  const email = place('dw.raw.customers', 'email');

  test('is lit both ways, into dashboards, and leaves other columns dark', () => {
    const view = trace(email);
    expect(linksOf(view, 'lit')).toEqual([
      'postgres:shop.public.customers/email > dw.raw.customers/email',
      'dw.raw.customers/email > dw.marts.mailing/contact',
      'dw.raw.customers/email > dw.marts.mailing/provider',
      'dw.marts.mailing/contact > Recipients',
      'Recipients > Campaigns',
    ]);
    expect(view.totals).toEqual({ upstream: 1, downstream: 3, consumers: 2, indirect: 0, unconfirmed: 1 });
  });

  test('can be limited to one direction', () => {
    expect(linksOf(trace(email, { direction: 'upstream' }), 'lit')).toHaveLength(1);
  });

  test('shows where it goes cold, apart from what is proven', () => {
    expect(linksOf(trace(email, { showUnconfirmed: true }), 'unconfirmed')).toEqual([
      'dw.marts.mailing > dw.finance.margins',
    ]);
  });

  test('expands to dimmed neighbours', () => {
    const view = trace(email, { expand: [{ asset: urn('dbt:dw.marts.mailing'), direction: 'downstream' }] });
    expect(linksOf(view, 'dimmed')).toEqual(['dw.marts.mailing > dw.finance.margins']);
  });

  test('is whole around a cycle of 1,000 hops', () => {
    const ring = contextOf(
      Array.from({ length: 1000 }, (_, at) => table(`t${at}`, 'x', { from: { x: `t${(at + 1) % 1000}/x` } })),
    );
    expect(trace(place('t0', 'x'), {}, ring).links).toHaveLength(1000);
  });

  test('is null for a column that does not exist', () => {
    expect(trace(place('dw.raw.customers', 'nothing'))).toBeNull();
  });
});

test('a proof lights its own edges, and says when one is gone', () => {
  const path = [place('dw.raw.customers', 'email'), place('dw.marts.mailing', 'contact')];
  const view = proofView(context, [path]);
  expect([view.isWhole, view.links.length]).toEqual([true, 1]);
  expect(proofView(context, [[path[0], place('dw.marts.mailing', 'id')]])).toMatchObject({
    isWhole: false,
    links: [],
  });
});

test.each([
  ['email', 'postgres:shop.public.customers/email'],
  ['snowflake email', 'dw.raw.customers/email'],
  ['mailing.contact', 'dw.marts.mailing/contact'],
  ['MAILING', 'dw.marts.mailing'],
  [urn('dbt:dw.marts.mailing'), 'dw.marts.mailing'],
])('searching for %s finds %s first', (text, expected) => {
  const [{ asset, column }] = searchCatalog(context, text).hits;
  expect(short({ asset: asset.urn, column: column?.name })).toBe(expected);
});

import { expect, test } from 'vitest';
import { aspects, catalogOf, table, urn, user } from '@/test/records';
import { createSummarizer } from './asset-summary';

const ownedBy = (owners) => ({
  ownership: {
    owners: Object.entries(owners).map(([name, type]) => ({
      owner: user(name),
      ...(/^[A-Z]/.test(type) ? { type } : { type: 'NONE', typeUrn: `urn:li:ownershipType:${type}` }),
    })),
  },
});
const within = (name) => ({ domains: { domains: [`urn:li:domain:${name}`] } });
const domain = (name, owners, parent) =>
  aspects(`urn:li:domain:${name}`, {
    domainProperties: { name, parentDomain: parent && `urn:li:domain:${parent}` },
    ...ownedBy(owners),
  });
const product = (owners, more) =>
  aspects('urn:li:dataProduct:p', {
    dataProductProperties: { name: 'Billing', assets: [{ destinationUrn: urn('orders') }] },
    ...ownedBy(owners),
    ...more,
  });
const orders = table('orders', 'id', within('Sales'));
const sales = domain('Sales', { dee: 'TECHNICAL_OWNER' });
const gone = aspects(user('gone'), { status: { removed: true } });

test.each([
  [
    'its own owner comes first',
    [table('orders', 'id', { owners: ['ana'], ...within('Sales') }), sales],
    ['ana'],
    undefined,
  ],
  [
    'then its data product',
    [orders, sales, product({ pia: '__system__business_owner' })],
    ['pia'],
    'business owner of the data product Billing',
  ],
  ['then its domain', [orders, sales, product({})], ['dee'], 'technical owner of the domain Sales'],
  [
    "or its data product's",
    [table('orders', 'id'), sales, product({}, within('Sales'))],
    ['dee'],
    'technical owner of the domain Sales',
  ],
  [
    'then the domain above',
    [orders, domain('Sales', { gone: 'TECHNICAL_OWNER' }, 'All'), domain('All', { al: 'custom' }), gone],
    ['al'],
    'owner of the domain All',
  ],
  [
    'an owner who has left is stood in for',
    [table('orders', 'id', { owners: ['gone'], ...within('Sales') }), gone, sales],
    ['dee'],
    'technical owner of the domain Sales',
  ],
  [
    'a steward comes before a business owner',
    [orders, domain('Sales', { bo: 'BUSINESS_OWNER', sam: '__system__data_steward' })],
    ['sam'],
    'data steward of the domain Sales',
  ],
  [
    'onlookers and DataHub itself answer for nothing',
    [orders, domain('Sales', { cy: 'CONSUMER', __datahub_system: 'TECHNICAL_OWNER' })],
    [],
    undefined,
  ],
  [
    'nor does a deleted data product',
    [orders, product({ pia: 'TECHNICAL_OWNER' }, { status: { removed: true } })],
    [],
    undefined,
  ],
  [
    'a cycle of domains ends',
    [orders, domain('Sales', {}, 'All'), domain('All', {}, 'Sales')],
    [],
    undefined,
  ],
])('%s', (_, records, owners, role) => {
  const catalog = catalogOf(records);
  const summary = createSummarizer(catalog)(catalog.byUrn.get(urn('orders')));
  expect([summary.owners, summary.ownersInheritedAs]).toEqual([owners, role]);
});

test("a domain's malformed owners leave its asset's unknown", () => {
  const broken = { ...aspects('urn:li:domain:Sales', { ownership: { owners: 1 } })[0], isMalformed: true };
  expect(catalogOf([orders, broken]).assets[0].unreadable).toEqual(['ownership']);
});

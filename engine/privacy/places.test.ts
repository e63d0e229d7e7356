import { describe, expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import { isLonger, parseRetention } from '@/engine/policy/retention';
import { aspects, catalogOf, chart, property, short, table, urn } from '@/test/records';
import { placesOf } from './places';
import { liesIn } from './regions';

const having = (customProperties) => ({ datasetProperties: { customProperties } });
const inSchema = { container: { container: 'urn:li:container:schema' } };

function placesIn(records, policy) {
  const catalog = catalogOf(records);
  return { catalog, places: placesOf(catalog, parsePolicy(policy, 'The policy')) };
}

describe('a place matches', () => {
  const { catalog, places } = placesIn([
    table('db.marketing.list', 'a', { owners: ['growth'], ...having({ region: 'eu-west-1' }) }),
    table('postgres:marketing.leads', 'a', { labels: ['dbt:export'], ...having({ region: 'EU, US' }) }),
    table('db.core.orders', 'a', { ...inSchema, ...having({ purpose: 'billing, support' }) }),
    table('s3:lake/marketing/file', 'a'),
    chart('Sales', []),
    aspects('urn:li:container:schema', { domains: { domains: ['urn:li:domain:tax'] } }),
    aspects('urn:li:domain:tax', {
      domainProperties: { name: 'Tax', parentDomain: 'urn:li:domain:finance' },
    }),
  ]);
  const matching = (matches, answer = true) =>
    catalog.assets.filter((asset) => matches(asset) === answer).map(({ name }) => name);

  test.each([
    [{ name: '*.marketing.*' }, ['leads', 'file', 'list']],
    [{ name: 'Marketing.*', platform: 'Postgres' }, ['leads']],
    [{ name: 'orders' }, ['orders']],
    [{ name: 'ders' }, []],
    [{ name: urn('db.core.orders') }, ['orders']],
    [{ domain: 'finance' }, ['orders']],
    [{ tag: 'export' }, ['leads']],
    [{ owner: 'Growth' }, ['list']],
    [{ kind: 'chart' }, ['Sales']],
    [{ region: 'eu' }, ['leads', 'list']],
    [{ purpose: 'support' }, ['orders']],
  ])('%o', (selector, names) => expect(matching(places.matcher([selector]))).toEqual(names));

  test('nothing for certain where the region is unknown, unless another key settles it', () => {
    expect(matching(places.matcher([{ region: 'eu', platform: 'snowflake' }]), null)).toEqual(['orders']);
  });

  test('strictly only with all of its regions and purposes', () => {
    expect(matching(places.strictMatcher([{ region: 'eu' }]), false)).toEqual(['leads']);
    expect(matching(places.strictMatcher([{ purpose: 'billing' }]))).toEqual([]);
    expect(matching(places.strictMatcher([{ purpose: 'billing' }, { purpose: 'support' }]))).toEqual([
      'orders',
    ]);
  });
});

test.each([
  ['eu-central-1', 'EU', true],
  ['Germany', 'eu', true],
  ['west-europe.azure', 'eea', true],
  ['eu-west-2', 'eu', false],
  ['europe-west6', 'eea', false],
  ['europe-west2', 'United Kingdom', true],
  ['Norway', 'eu', false],
  ['US', 'eu', false],
  ['eastus2', 'usa', true],
  ['ap-southeast-2', 'eu', false],
  ['ap-southeast-2', 'Australia', null],
  ['eu', 'de', null],
  ['EMEA', 'eu', null],
  ['north', 'south', false],
])('whether %s lies in %s is %s', (region, area, answer) => expect(liesIn(region, area)).toBe(answer));

test("a region is the asset's own, then its container's, then the policy's, then that of its link", () => {
  const link = (part) => ({
    datasetProperties: { externalUrl: `https://app.snowflake.com/${part}/acct/#/` },
  });
  const { catalog, places } = placesIn(
    [
      table('a.own', 'a', { ...inSchema, ...property('acme.dataResidency', 'Ireland') }),
      table('a.held', 'a', inSchema),
      table('a.mapped', 'a', { ...link('us-west-2') }),
      table('b.linked', 'a', link('us-west-2')),
      table('b.organisation', 'a', link('de')),
      table('b.folder', 'a', having({ location: 's3://lake/folder' })),
      aspects('urn:li:container:schema', {
        containerProperties: { name: 'sales', customProperties: { location: 'US' } },
      }),
    ],
    { places: { declared: [{ where: [{ name: 'a.*' }], region: 'eu' }] } },
  );
  expect(
    Object.fromEntries(catalog.assets.map((asset) => [short(asset.urn), places.regionsOf(asset)])),
  ).toEqual({
    'a.own': { value: ['Ireland'], source: 'its property acme.dataResidency' },
    'a.held': { value: ['US'], source: 'the property location of sales' },
    'a.mapped': { value: ['eu'], source: 'the policy' },
    'b.linked': { value: ['us-west-2'], source: 'its link to Snowflake' },
    'b.organisation': null,
    'b.folder': null,
  });
});

test.each([
  [having({ retention_days: '30' }), '30 days'],
  [having({ retention_in_years: 1 }), '1 year'],
  [having({ data_retention: '6 months' }), '6 months'],
  [property('Retention Period', 'Indefinite'), 'indefinitely'],
  [property('io.acryl.privacy.retentionTime', 30, 90), '90 days'],
  [having({ RETENTION_TIME: '1' }), undefined],
  [having({ 'retention.ms': '604800000' }), undefined],
  [having({ retention: 'see the wiki' }), undefined],
])('the retention of %j is %s', (options, text) => {
  const { catalog, places } = placesIn([table('t', 'a', options)]);
  expect(places.retentionOf(catalog.assets[0])?.value.text).toBe(text);
});

test.each([
  ['31 days', '30 days', true],
  ['13 months', '1 year', true],
  ['forever', '7 years', true],
  ['1 year', '365 days', false],
  ['12 months', '1 year', false],
  ['3 months', '90 days', false],
  ['forever', 'indefinite', false],
])('whether %s is longer than %s is %s', (kept, allowed, answer) => {
  expect(isLonger(parseRetention(kept), parseRetention(allowed))).toBe(answer);
});

test.each([
  [{ where: [{}], region: 'eu' }, 'Give at least one of name'],
  [{ where: [{ region: 'eu' }], purpose: 'x' }, 'cannot be chosen by region'],
  [{ where: [{ name: 'a' }] }, 'Give a region, a purpose or a retention'],
  [{ where: [{ name: 'a' }], retention: 'long' }, 'Give a period'],
])('the policy refuses %j', (place, message) => {
  expect(() => parsePolicy({ places: { declared: [place] } }, 'It')).toThrow(message);
});

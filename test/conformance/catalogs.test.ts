import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { groupBy } from '@/engine/base/collections';
import { walk } from '@/engine/catalog/graph/walk';
import { hopKey, hopsOf, placeKey } from '@/engine/catalog/place';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import { ML_DETECTORS } from '@/engine/detectors';
import { lineamentJson } from '../cli';
import { startStandIn, TOKEN } from '../stand-in';
import { CATALOG_NAMES, CATALOGS, recordsOf } from './public-data';

const run = (command, name) => lineamentJson([command, '--from', join(CATALOGS, name)]);
const ofDetector = ({ findings }, name) => findings.filter(({ detector }) => detector === name);

test.each(CATALOG_NAMES)(
  '%s loads whole, proves its findings, and reads the same through the stand-in',
  async (name) => {
    const standIn = await startStandIn(recordsOf(name), { mostPerPage: 25 });
    onTestFinished(standIn.stop);
    const [scan, lineage, live] = await Promise.all([
      run('scan', name),
      run('lineage', name),
      lineamentJson(['scan', '--from', standIn.url], { DATAHUB_GMS_TOKEN: TOKEN }),
    ]);
    expect(scan.malformed.count).toBe(0);
    const links = new Set(
      [...lineage.edges, ...lineage.dependencies].map(({ from, to }) => hopKey(from, to)),
    );
    expect(
      scan.findings
        .flatMap(({ proof }) => proof.flatMap(hopsOf))
        .filter(([from, to]) => !links.has(hopKey(from, to))),
    ).toEqual([]);
    // A live DataHub is judged at the time of reading, and an export at the time it was taken. Usage ages too.
    const timeless = ({ findings }) =>
      findings
        .filter(({ detector }) => detector !== 'freshness-violation')
        .map((finding) => ({ ...finding, rank: { ...finding.rank, usage: null, score: null } }));
    expect([live.catalog, timeless(live)]).toEqual([scan.catalog, timeless(scan)]);
  },
);

describe('the showcase', async () => {
  const [scan, lineage] = await Promise.all(
    ['scan', 'lineage'].map((command) => run(command, 'showcase-ecommerce')),
  );
  const assets = indexByUrn(lineage.assets);

  test('has 67 datasets and 816 columns, and 285 edges that dangle into Power BI', () => {
    expect(scan.catalog).toEqual({ datasets: 67, columns: 816 });
    expect(
      lineage.dangling.filter(
        ({ to, missing }) => missing.includes('to') && assets.get(to.asset).platform === 'powerbi',
      ),
    ).toHaveLength(285);
  });

  test('carries orders.order_total from Postgres into every BI tool', () => {
    const from = groupBy(lineage.edges, (edge) => placeKey(edge.from));
    const start = lineage.edges.find(
      (edge) => placeName(edge.from, assets) === 'Postgres orders.order_total',
    );
    const reached = [...walk([start], (edge) => from.get(placeKey(edge.to)) ?? []).keys()];
    const platforms = new Set(reached.flatMap(({ to }) => assets.get(to.asset).platforms));
    expect([...platforms].sort()).toEqual(['dbt', 'looker', 'powerbi', 's3', 'snowflake', 'tableau']);
  });

  test('has an inbox that fits on one screen, with no broken lineage', () => {
    expect(scan.findings.map(({ severity, title }) => `${severity}: ${title}`).sort()).toEqual([
      'high: No owner for 12 datasets in Postgres order_entry_db / order_entry',
      'high: No owner for 12 datasets in S3 demo-data-bucket / order_entry',
      'high: No owner for 15 jobs in one-job Spark flows',
      'high: Unlabelled personal data in addresses',
      'low: Labels disagree on order_items.order_id',
      'low: Labels disagree on orders.order_total',
      'low: Labels disagree on products.product_id',
      'low: Labels disagree on promotions.promotion_id',
      'low: No owner for 2 datasets in Snowflake ORDER_ENTRY_DB / ANALYTICS',
      'medium: ADDRESSES keeps personal data indefinitely, and its source for 3 years',
      'medium: CUSTOMERS keeps personal data for 3 years, and its source for 1 year',
      'medium: No owner for 5 datasets in Power BI Order Entry',
      'medium: ORDER_HISTORY keeps personal data indefinitely, and its source for 1 year',
      'medium: Personal data from ORDER_DETAILS loses its label',
      'medium: Unlabelled personal data in customers',
    ]);
  });

  test('has unlabelled addresses in the replica', () => {
    const affected = ofDetector(scan, 'pii-regression')
      .filter(({ severity }) => severity === 'high')
      .flatMap((finding) => finding.affected);
    expect(affected.map((place) => placeName(place, assets))).toEqual(
      expect.arrayContaining(
        ['shipping_address_line1', 'shipping_address_line2', 'billing_zipcode'].map(
          (name) => `Snowflake ORDER_DETAILS_REPLICA.${name}`,
        ),
      ),
    );
  });

  test('has an indirect edge from a column that order_details only joins on', () => {
    const edges = lineage.edges.filter(
      ({ from }) => placeName(from, assets) === 'Snowflake ORDERS.billing_address_id',
    );
    expect(edges.map(({ to, kind, origin }) => [placeName(to, assets), kind, origin])).toEqual([
      ['Snowflake ORDER_DETAILS', 'indirect', 'sql'],
    ]);
  });

  test('tells its four Custom SQL Query assets apart', () => {
    expect(
      new Set(
        lineage.assets.filter(({ name }) => name === 'Custom SQL Query').map(({ location }) => location),
      ).size,
    ).toBe(4);
  });
});

test("Tableau's campaign measures, group mailboxes and server addresses are not personal data", async () => {
  const columns = ofDetector(await run('scan', 'tableau.json'), 'pii-regression').flatMap(({ affected }) =>
    affected.map(({ column }) => column),
  );
  const kinds = new Set(
    columns.map((column) =>
      column
        .toLowerCase()
        .replaceAll('_', ' ')
        .replace(/^(staff|customer) (?=first|last)|2$/, ''),
    ),
  );
  expect([...kinds].sort()).toEqual([
    'address',
    'customer name',
    'delivery address',
    'first name',
    'last name',
    // A hierarchy with the postcode in it.
    'location',
    'phone',
    'postal code',
  ]);
});

test('4,905 columns of public health statistics hold no personal data', async () => {
  expect(ofDetector(await run('scan', 'demo_data.json'), 'pii-regression')).toEqual([]);
});

test.each([
  ['feast.json', ['train-serve-skew: 6 features have no known side']],
  [
    'sagemaker.json',
    [
      'target-leakage: 2 models have no known label',
      'train-serve-skew: 2 models have no features',
      'train-serve-skew: 7 features have no known side',
      'semantic-change: 2 models have no baseline',
      'compliance-propagation: 2 models have an input with no known columns',
    ],
  ],
  ...['mlflow.json', 'unity_ml.json'].map((name) => [
    name,
    [
      'target-leakage: 1 model has no known label',
      'train-serve-skew: 1 model has no features',
      'semantic-change: 1 model has no baseline',
    ],
  ]),
])('%s gives no ML finding, even against itself, and says what was not checked', async (name, gaps) => {
  const isMl = ({ detector }) => ML_DETECTORS.some((one) => one.name === detector);
  const path = join(CATALOGS, name);
  const [alone, compared] = await Promise.all([
    run('scan', name),
    lineamentJson(['scan', '--from', path, '--baseline', path]),
  ]);
  expect([...alone.findings, ...compared.findings].filter(isMl)).toEqual([]);
  expect(alone.notChecked.filter(isMl).map(({ detector, reason }) => `${detector}: ${reason}`)).toEqual(
    gaps.map((gap) => expect.stringContaining(gap)),
  );
});

test('dbt nodes merge with the same tables, with or without the siblings aspect', async () => {
  const identities = async (name) =>
    (await run('lineage', name)).assets.map(({ urn, aliases }) => [urn, ...aliases].join()).sort();
  expect(await identities('dbt.json')).toEqual(await identities('dbt_siblings.json'));
});

test.each(['athena.json', 'trino_hive.json', 'unity_ml.json'])(
  'plain references resolve to the v2 paths of %s',
  async (name) => {
    const { edges, dangling } = await run('lineage', name);
    expect(dangling).toEqual([]);
    expect(edges.filter(({ from, to }) => `${from.column}${to.column}`.includes('['))).toEqual([]);
  },
);

import { describe, expect, onTestFinished, test } from 'vitest';
import { DAY } from '@/engine/base/duration';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { queriesOfColumn } from '@/engine/catalog/usage';
import { reviewChange } from '@/engine/change/review-change';
import { exposedSamples } from '@/engine/detectors/exposed-samples/exposed-samples';
import { schemaDrift } from '@/engine/detectors/schema-drift/schema-drift';
import { DEFAULT_POLICY, parsePolicy } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { lineamentJson } from '@/test/cli';
import { aspects, catalogOf, chart, profiled, queriedAt, table, takenAt, urn, user } from '@/test/records';
import { startStandIn, TOKEN } from '@/test/stand-in';
import { readSources } from '../read-sources';
import { changedEntitiesSource } from './changed-entities';
import { dataHubSource } from './datahub-source';
import { diagnose } from './diagnose';

const NOW = Date.now();

async function standInFor(records = []) {
  const standIn = await startStandIn(records.flat());
  onTestFinished(standIn.stop);
  return standIn;
}

async function read({ url }, options) {
  return buildCatalog((await readSources([dataHubSource({ url, token: TOKEN }, options)])).store);
}

const run = (detector, catalog, earlier) =>
  scan({ catalog, earlier, policy: DEFAULT_POLICY, detectors: [detector] });

function dropTotal(catalog, acceptedBlindSpots = []) {
  const policy = parsePolicy(
    { platforms: [{ name: 'snowflake', connected: true }], acceptedBlindSpots },
    'test',
  );
  return reviewChange(catalog, policy, { asset: 'orders', column: 'total', change: { kind: 'drop' } }, NOW);
}

describe('usage', () => {
  const day = (ago, total, fields) => aspects(urn('orders'), queriedAt(NOW - ago * DAY, total, fields));
  const records = [
    table('orders', 'id, total'),
    day(50, 99, { id: 99 }),
    day(26, 7, { total: 7 }),
    day(1, 0),
  ];
  const usageIn = ({ assets: [orders] }) => [orders.usage, orders.columns.map(queriesOfColumn)];

  test('is that of the month, as it is from an export', async () => {
    expect(usageIn(await read(await standInFor(records)))).toEqual([7, [0, 7]]);
    expect(usageIn(catalogOf(takenAt(NOW, records)))).toEqual([7, [0, 7]]);
  });

  test('is unknown, and not zero, without the privilege', async () => {
    const standIn = await standInFor(records);
    standIn.denied.add('VIEW_DATASET_USAGE');
    expect(usageIn(await read(standIn))).toEqual([null, [null, null]]);
  });

  test('that the token may not see keeps a change from being safe, until that is accepted', async () => {
    const standIn = await standInFor([table('orders', 'id, total')]);
    expect(dropTotal(await read(standIn)).verdict).toBe('safe');
    standIn.denied.add('VIEW_DATASET_USAGE');
    const catalog = await read(standIn);
    expect(dropTotal(catalog)).toMatchObject({
      verdict: 'cannot-tell',
      summary: expect.stringContaining('The usage of orders could not be read'),
      coverage: { doubts: [{ remedy: expect.stringContaining('View Dataset Usage') }] },
    });
    const accepted = { platform: 'snowflake', only: 'queried', reason: 'Withheld', until: '2099-01-01' };
    expect(dropTotal(catalog, [accepted]).verdict).toBe('safe');
  });

  test.each([
    [['dbt'], true],
    [['dbt', 'ana'], false],
  ])('tells whether %j are one account', async (users, isOneAccount) => {
    const standIn = await standInFor([table('orders', 'id', queriedAt(NOW - DAY, 2, { id: 2 }, users))]);
    expect((await read(standIn)).assets[0].queries).toMatchObject({ isOneAccount });
  });
});

test('a profile that the token may no longer see is not checked, and one that is deleted is clean', async () => {
  const frequent = { distinctValueFrequencies: [{ value: 'x', frequency: 2 }] };
  const standIn = await standInFor([table('customers', 'email', profiled({ email: frequent }))]);
  const outcome = async () => {
    const { findings, wasChecked } = run(exposedSamples, await read(standIn));
    return [findings.length, wasChecked(exposedSamples.name, urn('customers'))];
  };
  expect(await outcome()).toEqual([1, true]);
  standIn.denied.add('VIEW_DATASET_PROFILE');
  expect(await outcome()).toEqual([0, false]);
  standIn.denied.clear();
  standIn.remove(urn('customers'), 'datasetProfile');
  expect(await outcome()).toEqual([0, true]);
});

test('a profile that a policy hides for only some tables is not checked', async () => {
  const standIn = await standInFor([
    table('articles', 'id'),
    table('customers', 'email', profiled({ email: { min: 'x' } })),
  ]);
  const { role } = standIn;
  standIn.role = (entity) => (entity === urn('customers') ? ['VIEW_ENTITY_PAGE'] : role(entity));
  expect(run(exposedSamples, await read(standIn)).wasChecked(exposedSamples.name, urn('customers'))).toBe(
    false,
  );
});

test('exposed values do not resolve until the older profiles are deleted', async () => {
  const standIn = await standInFor([table('customers', 'email', profiled({ email: { min: 'x' } }, 1))]);
  const { findings } = run(exposedSamples, await read(standIn));
  const resolves = async () => {
    const result = run(exposedSamples, await read(standIn), findings);
    return result.findings.length === 0 && result.wasChecked(exposedSamples.name, urn('customers'));
  };
  const profileAt = (time) => standIn.ingest(aspects(urn('customers'), profiled({ email: {} }, time)));
  profileAt(2);
  expect(await resolves()).toBe(false);
  standIn.remove(urn('customers'), 'datasetProfile');
  profileAt(3);
  expect(await resolves()).toBe(true);
});

describe('a scan goes on', () => {
  const connectionTo = ({ url }) => ({ url, token: TOKEN, retry: { attempts: 1 } });
  const readAgain = (standIn, urns, store) =>
    readSources([changedEntitiesSource(connectionTo(standIn), urns)], undefined, store);
  const orders = table('orders', 'id, total');

  test.each([403, 404, 500])('when GraphQL answers %i, and calls nothing safe', async (status) => {
    const standIn = await standInFor([orders]);
    const sound = await readSources([dataHubSource(connectionTo(standIn))]);
    standIn.sabotage = ({ name }) => (name === 'entities' ? status : null);
    // A change is read again, since the failure may pass.
    await expect(readAgain(standIn, [urn('orders')], sound.store)).rejects.toThrow(String(status));

    const { store, malformed } = await readSources([dataHubSource(connectionTo(standIn))]);
    expect(malformed.examples).toMatchObject([
      { reason: expect.stringContaining('of 1 dataset were not read') },
    ]);
    await readAgain(standIn, [urn('orders')], store);
    expect(dropTotal(buildCatalog(store)).verdict).toBe('cannot-tell');
  });

  test.each([
    ['dataProduct', 'safe'],
    ['metric', 'cannot-tell'],
  ])('when a policy leaves out the type %s, and a drop is %s', async (type, verdict) => {
    const standIn = await standInFor([
      orders,
      aspects(user('ana'), { corpUserInfo: { displayName: 'Ana' } }),
    ]);
    const { role } = standIn;
    standIn.role = (entity) => (entity.startsWith(`urn:li:${type}:`) ? [] : role(entity));
    const { store } = await readSources([dataHubSource(connectionTo(standIn))]);
    expect([store.entities.has(user('ana')), dropTotal(buildCatalog(store)).verdict]).toEqual([
      true,
      verdict,
    ]);
    expect((await diagnose(connectionTo(standIn))).checks[2]).toMatchObject({
      status: 'warning',
      message: expect.stringContaining(`type ${type}`),
    });
    standIn.sabotage = ({ name }) => (name === 'batchGet' ? 403 : null);
    await expect(readAgain(standIn, [`urn:li:${type}:new`], store)).resolves.toBeDefined();
  });

  test('when earlier schemas are refused, and says that it has not compared them', async () => {
    const standIn = await standInFor([orders]);
    standIn.ingest(table('orders', 'id'));
    let batchGets = 0;
    // The first is for the stored policy.
    standIn.sabotage = ({ name }) => (name === 'batchGet' && batchGets++ > 0 ? 400 : null);
    const { findings, notChecked } = run(schemaDrift, await read(standIn, { withHistory: true }));
    expect([batchGets, findings, notChecked]).toMatchObject([2, [], [{ assets: [urn('orders')] }]]);
  });
});

describe('earlier schemas', () => {
  /** Each version is `[days ago, columns]`. */
  async function standInWith(histories, records = []) {
    const standIn = await standInFor(records);
    for (const [name, versions] of Object.entries(histories))
      for (const [ago, columns] of versions)
        standIn.ingest(table(name, columns), { actor: user('ana'), time: NOW - ago * DAY });
    return standIn;
  }
  const batchGets = ({ requests }) => requests.filter((path) => path.includes('batchGet')).length;

  test('are asked for only where a change is recent, or a lost column is still named', async () => {
    const dropped = (ago) => [
      [400, 'id, total'],
      [ago, 'id'],
    ];
    const standIn = await standInWith(
      { recent: dropped(2), settled: dropped(90), named: dropped(90), untouched: [[400, 'id']] },
      [chart('Sales', ['named/total'])],
    );
    const catalog = await read(standIn, { withHistory: true });
    const { findings, notChecked } = run(schemaDrift, catalog);
    expect(findings.map(({ title }) => title)).toEqual([
      'named.total was dropped',
      'recent.total was dropped',
    ]);
    expect(notChecked.flatMap(({ assets }) => assets)).toEqual([urn('untouched')]);
    expect(catalog.byUrn.get(urn('settled')).schemaVersions).toHaveLength(1);
    // The stored policy takes one.
    expect(batchGets(standIn)).toBe(2);
  });

  test('reach a drop behind a version a day, and say that the rest of the month is not covered', async () => {
    const daily = Array.from({ length: 25 }, (_, at) => [
      25 - at,
      `id "Day ${at}"${at < 15 ? ', total' : ''}`,
    ]);
    const standIn = await standInWith({ orders: daily });
    const { findings, notChecked } = run(schemaDrift, await read(standIn, { withHistory: true }));
    expect(findings).toMatchObject([
      { columns: ['total'], summary: expect.stringContaining('on or before') },
    ]);
    expect(notChecked).toMatchObject([{ reason: expect.stringContaining('do not cover the last 30 days') }]);
    expect(batchGets(standIn)).toBe(7);
  });

  test('give the command line a baseline', async () => {
    const standIn = await standInWith({
      orders: [
        [400, 'id, total'],
        [2, 'id'],
      ],
    });
    const args = ['scan', '--from', standIn.url, '--detector', 'schema-drift'];
    expect(await lineamentJson(args, { DATAHUB_GMS_TOKEN: TOKEN })).toMatchObject({
      findings: [{ summary: expect.stringContaining('ana sent the change to DataHub on') }],
      notChecked: [],
    });
  });
});

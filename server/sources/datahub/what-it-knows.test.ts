import { describe, expect, onTestFinished, test } from 'vitest';
import { DAY } from '@/engine/base/duration';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { queriesOfColumn } from '@/engine/catalog/usage';
import { exposedSamples } from '@/engine/detectors/exposed-samples/exposed-samples';
import { schemaDrift } from '@/engine/detectors/schema-drift/schema-drift';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { lineamentJson } from '@/test/cli';
import { aspects, catalogOf, chart, profiled, queriedAt, table, takenAt, urn, user } from '@/test/records';
import { startStandIn, TOKEN } from '@/test/stand-in';
import { readSources } from '../read-sources';
import { dataHubSource } from './datahub-source';

const NOW = Date.now();

async function standInFor(records = []) {
  const standIn = await startStandIn(records.flat());
  onTestFinished(standIn.stop);
  return standIn;
}

async function read({ url }, options) {
  return buildCatalog((await readSources([dataHubSource({ url, token: TOKEN }, options)])).store);
}

const run = (detector, catalog) => scan({ catalog, policy: DEFAULT_POLICY, detectors: [detector] });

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

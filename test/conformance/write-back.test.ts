import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { uniqueBy } from '@/engine/base/collections';
import { caseOf, draftContract } from '@/engine/contracts/draft-contract';
import { ownResults } from '@/engine/contracts/results';
import { aspectsToRead } from '@/engine/writeback/entity-view';
import { recordsOf } from '@/engine/writeback/records';
import { pythonEnvironment } from '@/scripts/python-environment';
import { conventionalUrn } from '@/server/writeback/contracts/data-contract-urn';
import { essenceOf, ticked } from '../approving';
import { lineamentJson } from '../cli';
import { EVERY_CHANGE } from '../every-change';
import { activityOf, namesFor, startingAssets } from '../live/assets';
import { catalogOf, table } from '../records';
import { createScratch } from '../scratch';
import { useServices } from '../services';
import { startStandIn } from '../stand-in';
import { openCatalog } from '../write-back';
import { PUBLIC_DATA, readJson } from './public-data';

const HERE = join(import.meta.dirname, 'datahub-python');
const SHOWCASE = join(PUBLIC_DATA, 'data', 'catalogs', 'showcase-ecommerce');
const ORDERS = 'urn:li:dataset:(urn:li:dataPlatform:snowflake,b2fd91.order_entry_db.order_entry.orders,PROD)';
const app = useServices();
const scratch = createScratch();
let programs = '';

beforeAll(async () => {
  programs = await pythonEnvironment('datahub', join(HERE, 'requirements.txt'));
}, 600_000);
afterAll(() => scratch.remove());

function write(name, value) {
  writeFileSync(join(scratch.folder, name), JSON.stringify(value));
  return join(scratch.folder, name);
}

function launch(program, args) {
  const env = { ...process.env, DATAHUB_TELEMETRY_ENABLED: 'false', HOME: scratch.folder };
  return promisify(execFile)(join(programs, program), args, { env });
}

const run = async (program, args) => (await launch(program, args)).stdout;

async function faultsOf(records) {
  return JSON.parse(await run('python', [join(HERE, 'validate.py'), write('records.json', records)])).flat();
}

async function ingestInto(sink, records) {
  const recipe = { source: { type: 'file', config: { path: write('changes.json', records) } }, sink };
  return launch('datahub', [
    'ingest',
    '-c',
    write('recipe.yml', recipe),
    '--strict-warnings',
    '--no-default-report',
    '--no-spinner',
  ]);
}

/** Has `datahub ingest` read the records, and returns the file that its sink wrote. */
async function ingest(records) {
  const filename = join(scratch.folder, 'ingested.json');
  await ingestInto({ type: 'file', config: { filename } }, records);
  return filename;
}

const showcase = () =>
  readdirSync(SHOWCASE)
    .sort()
    .flatMap((name) => readJson(join(SHOWCASE, name)));

test("DataHub's package accepts every aspect that we emit, and refuses a wrong one", async () => {
  const records = EVERY_CHANGE.flatMap((change) => recordsOf(change, new Map(), 1));
  expect(await faultsOf(records)).toEqual([]);
  const incident = records.find(({ aspectName }) => aspectName === 'incidentInfo');
  const spoilt = [{ titel: 'A' }, { priority: 'high' }].map((more) => ({
    ...incident,
    aspect: { json: { ...incident.aspect.json, ...more } },
  }));
  expect(await faultsOf([...spoilt, { ...incident, entityType: 'tag' }])).toHaveLength(3);

  const identify = ({ entityUrn, changeType, aspectName, headers }) => [
    entityUrn,
    changeType,
    aspectName,
    headers,
  ];
  expect(readJson(await ingest(records)).map(identify)).toEqual(
    expect.arrayContaining(records.map(identify)),
  );
});

test("the manual's recipe logs a record that DataHub refuses, and the default one does not", async () => {
  const standIn = await startStandIn([], { front: 'quickstart-gms' });
  onTestFinished(standIn.stop);
  const keyless = { op: 'add', path: '/editableSchemaFieldInfo/a/description', value: 'A' };
  const record = { entityType: 'dataset', entityUrn: ORDERS, aspectName: 'editableSchemaMetadata' };
  const records = [{ ...record, changeType: 'PATCH', aspect: { json: [keyless] } }];
  const sink = (config) => ({ type: 'datahub-rest', config: { server: standIn.url, ...config } });
  expect((await ingestInto(sink({}), records)).stderr).not.toContain('fieldPath is required');
  expect(standIn.failedProposals).toEqual([expect.stringContaining('fieldPath is required')]);
  expect((await ingestInto(sink({ mode: 'SYNC' }), records)).stderr).toMatch(/ERROR.*fieldPath is required/s);
});

test("DataHub's package accepts the assets that the live test creates", async () => {
  const [names, now] = [namesFor('live'), Date.now()];
  expect(await faultsOf([startingAssets(names, now), activityOf(names, now)].flat(2))).toEqual([]);
});

test('each type of entity has the aspects that we read from it', async () => {
  const urns = new Set(EVERY_CHANGE.map(({ fact }) => fact.entity));
  const probes = [...urns].flatMap((entityUrn) =>
    aspectsToRead(entityUrn).map((aspectName) => ({
      ...{ entityUrn, aspectName, entityType: entityUrn.split(':')[2] },
      ...{ changeType: 'PATCH', aspect: { json: [] } },
    })),
  );
  expect(await faultsOf(probes)).toEqual([]);
});

test("drafts for the showcase are valid ODCS, and their data contracts go where DataHub's SDK puts them", async () => {
  const catalog = catalogOf([showcase(), table('dw.café.no', 'on')]);
  const tables = catalog.assets.filter(({ hasSchema, presence }) => hasSchema && presence === 'live');
  const drafts = uniqueBy(tables, ({ platform, name }) => `${platform} ${name === 'no'}`).flatMap(
    ({ urn: asset, columns }) =>
      [
        { column: 'one_more', change: { kind: 'add' } },
        { column: columns[0].name, change: { kind: 'redefine', meaning: 'in EUR' } },
      ].map((request) => draftContract(catalog, caseOf(catalog, { asset, ...request }))),
  );
  const texts = drafts.map(({ odcs }) => odcs.text);
  const spoilt = texts[0].replace('physicalName', 'physicalTitle');
  const [wrong, ...read] = JSON.parse(
    await run('python', [join(HERE, 'read_odcs.py'), write('odcs.json', [spoilt, ...texts])]),
  );
  expect(wrong.faults).not.toEqual([]);
  expect(read.length).toBeGreaterThan(10);
  expect(read).toEqual(drafts.map(({ subject }) => ({ faults: [], urn: conventionalUrn(subject.asset) })));
});

async function approveAll(catalog) {
  const { proposals } = await app.api.approvals.queue(catalog);
  const [{ urn: anybody }] = await app.api.approvals.people({ ...catalog, text: '' });
  const items = [];
  for (const { id, owners } of proposals) {
    const choices = owners?.unexplained.length ? { owner: anybody } : {};
    items.push(ticked(await app.api.approvals.preview({ ...catalog, id, ...choices }), () => true, choices));
  }
  const results = await catalog.approve(...items);
  expect(new Set(results.map(({ outcome }) => outcome))).toEqual(new Set(['approved']));
  expect((await catalog.approvals()).filter(({ status }) => status !== 'confirmed')).toEqual([]);
  expect(
    (await catalog.approvals()).filter(
      ({ fix, verdict }) => fix && fix !== 'record' && verdict !== 'verified',
    ),
  ).toEqual([]);
  return results;
}

test('on the showcase, the changes that `datahub ingest` reads from our export mend the same findings', async () => {
  const catalog = await openCatalog(app, 'a local catalog', showcase());
  const before = await catalog.findings();
  await approveAll(catalog);
  const request = {
    catalogId: catalog.catalogId,
    asset: ORDERS,
    column: 'billing_address_id',
    change: { kind: 'drop' },
  };
  await app.api.contracts.approve({ ...request, ...ticked(await app.api.contracts.preview(request)) });
  await catalog.settled();
  const left = (await catalog.findings({ status: ['open', 'regressed'] })).map(({ id }) => id);
  expect(left.length).toBeLessThan(before.length / 2);

  const records = JSON.parse(await app.api.approvals.exportChanges(catalog));
  expect(await faultsOf(records)).toEqual([]);
  const ingested = await ingest(records);
  const { findings } = await lineamentJson(['scan', '--from', SHOWCASE, '--from', ingested]);
  expect(findings.map(({ id }) => id)).toEqual(left);

  // With the recipe in the manual, into a DataHub 1.5 that holds the showcase.
  const standIn = await startStandIn(showcase(), { front: 'quickstart-gms' });
  onTestFinished(standIn.stop);
  await ingestInto({ type: 'datahub-rest', config: { server: standIn.url, mode: 'SYNC' } }, records);
  expect(standIn.failedProposals).toEqual([]);
  expect((await lineamentJson(['scan', '--from', standIn.url])).findings.map(({ id }) => id)).toEqual(left);

  expect(ownResults(catalogOf([showcase(), readJson(ingested), table(ORDERS, 'order_id')]))).toMatchObject([
    { outcome: 'broken', details: 'billing_address_id is missing.' },
  ]);
}, 180_000);

test('on the showcase in a DataHub, every fix is verified, and undoing them all leaves it as it was', async () => {
  const catalog = await openCatalog(app, 'DataHub v1.5.0', showcase());
  const before = essenceOf(await catalog.entities());
  for (const { approvalId } of await approveAll(catalog))
    await app.api.approvals.undo({ ...catalog, approvalId });
  await catalog.settled();
  expect(essenceOf(await catalog.entities())).toEqual(before);
}, 180_000);

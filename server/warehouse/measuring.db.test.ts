import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { freePort } from '@/scripts/free-port';
import { addDemoCatalog } from '@/server/core/catalogs/manage-catalogs';
import { SYSTEM } from '@/server/platform/actors';
import { ticked } from '@/test/approving';
import { eventually } from '@/test/eventually';
import { columnLabels, OWNED, people } from '@/test/faulty-records';
import { table, urn } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { useServices } from '@/test/services';
import { cellsOf, inDuckDb, visits } from '@/test/warehouse';
import { openCatalog } from '@/test/write-back';
import { demoWarehouse } from './demo-warehouse';

const app = useServices();
const scratch = createScratch();
afterAll(() => scratch.remove());

const STUDY = 'duckdb:clinic.main.study';
const SOURCES = { zip_code: 'addresses', birth_date: 'patients', gender: 'surveys' };
const question = { columns: Object.keys(SOURCES) };
const converging = () => [
  ...people(),
  ...Object.entries(SOURCES).map(([column, name]) =>
    table(`duckdb:clinic.raw.${name}`, `patient_id:number, ${column} #PII`, OWNED),
  ),
  table(STUDY, 'zip_code #PII, birth_date:date #PII, gender #PII, score:number', {
    ...OWNED,
    from: Object.fromEntries(
      Object.entries(SOURCES).map(([column, name]) => [column, `duckdb:clinic.raw.${name}/${column}`]),
    ),
  }),
];

async function open(target = 'a local catalog') {
  const catalog = await openCatalog(app, target, converging());
  const study = { catalogId: catalog.catalogId, urn: urn(STUDY) };
  return {
    catalog,
    study,
    connect: (address) => app.api.warehouse.connect({ ...catalog, platform: 'duckdb', address }),
    finding: async () => (await catalog.findings({ detector: ['privacy-convergence'] }))[0],
    async measure(more) {
      const measurement = await app.api.warehouse.measure({ ...study, question, ...more });
      await catalog.settled();
      return measurement;
    },
  };
}

test('a verdict raises or lowers the finding, but only one that speaks for its columns', async () => {
  const { catalog, measure, finding } = await open();
  const severities = [(await finding()).severity];
  for (const [pasted, columns] of [
    ['9,20', ['zip_code']],
    ['1,50', ['zip_code', 'gender']],
    ['9,20', question.columns],
  ]) {
    await measure({ pasted, question: { columns } });
    severities.push((await finding()).severity);
  }
  await catalog.editPolicy({ measure: { k: 10 } });
  expect([...severities, (await finding()).severity]).toEqual(['high', 'high', 'critical', 'low', 'high']);
  expect((await finding()).summary).toContain('Measured elevated');
});

test("another table's counts change no finding, and another database's are named in it", async () => {
  const { measure, finding } = await open();
  for (const table of ['clinic.main.other', 'scratch.study']) {
    expect(await measure({ pasted: '9,20', question: { ...question, table } })).toMatchObject({
      isOtherTable: true,
    });
    expect((await finding()).severity).toBe('high');
  }
  await measure({ pasted: '9,20', question: { ...question, table: 'COPY.MAIN.STUDY' } });
  expect(await finding()).toMatchObject({
    severity: 'low',
    summary: expect.stringContaining('Measured clear in COPY.MAIN.STUDY on'),
  });
});

test("another table's counts leave the table its own verdict", async () => {
  const { study, measure } = await open();
  await measure({ pasted: '1,20' });
  await measure({ pasted: '9,20', question: { ...question, table: 'clinic.main.other' } });
  expect(await app.api.warehouse.table(study)).toMatchObject({
    measured: { risk: { verdict: 'clear' } },
    ownRisk: { verdict: 'critical' },
  });
});

test('a clear verdict lapses', async () => {
  const { catalog, measure, finding } = await open();
  const { id } = await measure({ pasted: '9,20' });
  await app.services.db.measurement.update({
    where: { id },
    data: { at: new Date(Date.now() - 91 * 86_400_000) },
  });
  await catalog.ingest([]);
  expect((await finding()).severity).toBe('high');
});

test('a missing table, a time-out and a refusal each leave it not measured, and are recorded with the cause', async () => {
  const { catalog, study, connect, measure, finding } = await open();
  const path = join(scratch.folder, 'clinic.duckdb');
  await inDuckDb(
    path,
    'CREATE VIEW endless AS SELECT range AS zip_code, 1 AS birth_date, 1 AS gender FROM range(1e13::bigint) WHERE range % 1e9::bigint = 0',
  );
  await connect(`duckdb:${path}`);
  await measure();
  await catalog.editPolicy({ warehouse: { timeoutSeconds: 1 } });
  await measure({ question: { ...question, table: 'endless' } });
  await measure({ urn: urn('duckdb:clinic.raw.patients'), question: { columns: ['patient_id'] } });

  const { lines } = await app.api.audit.list({ ...catalog, search: 'unmeasured' });
  expect(lines.map(({ reason }) => reason).reverse()).toEqual(
    ['no such table', 'no answer within 1 second', 'identifies a row'].map((cause) =>
      expect.stringContaining(cause),
    ),
  );
  expect(await app.api.warehouse.table(study)).toMatchObject({
    measured: null,
    failed: { error: expect.stringContaining('no answer') },
  });
  expect((await finding()).severity).toBe('high');
});

test("a warehouse's password is never stored in the clear, or given back", async () => {
  const catalog = await openCatalog(app, 'a local catalog', [table('postgres:db.ward.visits', 'gender')]);
  const reference = { ...catalog, urn: urn('postgres:db.ward.visits') };
  const address = `postgres://reader:hunter2@127.0.0.1:${await freePort()}/db`;
  await expect(app.api.warehouse.connect({ ...catalog, platform: 'snowflake', address })).rejects.toThrow(
    'are on snowflake',
  );
  const connection = { ...catalog, platform: 'postgres', address };
  await expect(app.api.warehouse.connect(connection)).rejects.toThrow('could not be reached');
  await app.api.warehouse.connect({ ...connection, isUnchecked: true });
  const { error } = await app.api.warehouse.measure({ ...reference, question: { columns: ['gender'] } });
  expect(error).toContain('could not be reached');
  expect(JSON.stringify([await app.api.warehouse.table(reference), await everyRow()])).not.toContain(
    'hunter2',
  );
});

async function openMeasured(folder) {
  const opened = await open();
  const path = join(scratch.folder, folder, 'clinic.duckdb');
  mkdirSync(join(path, '..'));
  await inDuckDb(path, visits('study').statements.join(';'));
  await opened.connect(path);
  return { ...opened, path, reference: { ...opened.catalog, measurementId: (await opened.measure()).id } };
}

test('a mistyped address does not replace a working one', async () => {
  const { connect, study, path } = await openMeasured('mistyped');
  await expect(connect(path.replace('clinic.', 'clinc.'))).rejects.toThrow('clinc.duckdb');
  expect((await app.api.warehouse.table(study)).connection).toBe(`DuckDB at ${path}`);
});

test('fixes that were compared for another k are neither shown nor handed out', async () => {
  const { catalog, study, reference } = await openMeasured('raised');
  const measured = async () => (await app.api.warehouse.table(study)).measured;
  await app.api.warehouse.compare(reference);
  await app.api.policy.save({ ...catalog, version: 0, draft: { measure: { k: 20 } } });
  expect(await measured()).toMatchObject({ comparison: null, chosen: null, outdatedTarget: { k: 5 } });
  for (const use of [app.api.warehouse.bundle, app.api.warehouse.choose])
    await expect(use({ ...reference, index: 0 })).rejects.toThrow('compared for k = 5');

  await app.api.warehouse.compare(reference);
  expect(await measured()).toMatchObject({ comparison: { target: { k: 20 } }, outdatedTarget: null });
  await catalog.settled();
});

test('approval records the decision: column tags, a property, a threat model and an incident', async () => {
  const { catalog, connect, measure } = await open('DataHub v1.5.0');
  const path = join(scratch.folder, 'real', 'clinic.duckdb');
  mkdirSync(join(path, '..'));
  await inDuckDb(path, visits('study').statements.join(';'));
  await connect(path);
  const { id: measurementId } = await measure();
  await app.api.warehouse.compare({ ...catalog, measurementId });
  await app.api.warehouse.choose({ ...catalog, measurementId, index: 1 });
  const { comparison } = (await app.api.warehouse.table({ ...catalog, urn: urn(STUDY) })).measured;
  // The threat model's URN holds a digest of its fix, so reading it must keep the order of its keys.
  const stored = await app.services.db.measurement.findUnique({ where: { id: measurementId } });
  expect(JSON.stringify(comparison.fixes)).toBe(JSON.stringify(stored.comparison.fixes));
  const others = (await catalog.findings()).map(({ id }) => id);
  await catalog.approve(ticked(await catalog.preview('privacy-convergence')));

  const study = await catalog.aspects(urn(STUDY));
  expect(columnLabels(study)).toEqual(
    Object.fromEntries(question.columns.map((name) => [name, ['Quasi-identifier']])),
  );
  expect(JSON.stringify(study.structuredProperties)).toMatch(
    /reidentificationRisk.*critical, smallest group 1/,
  );
  const [{ documentInfo }] = await catalog.ofType('document');
  expect(documentInfo.title).toMatch(/^Threat model/);
  expect(documentInfo.contents.text).toContain(
    `1 → ${comparison.fixes[1].minK}, keeps ${Math.round(comparison.fixes[1].utility * 100)}%`,
  );
  expect(await catalog.ofType('incident')).toMatchObject([
    { incidentInfo: { priority: 0, status: { state: 'ACTIVE' } } },
  ]);
  expect((await catalog.findings()).map(({ id }) => id)).toEqual(others);

  await app.api.warehouse.choose({ ...catalog, measurementId, index: 0 });
  await catalog.approve(ticked(await catalog.preview('privacy-convergence')));
  expect([(await catalog.ofType('document')).length, (await catalog.ofType('incident')).length]).toEqual([
    2, 1,
  ]);
});

async function everyRow() {
  const { db } = app.services;
  const tables =
    await db.$queryRaw`SELECT table_schema::text AS schema, table_name::text AS name FROM information_schema.tables
    WHERE table_schema IN ('public', 'pgboss') AND table_name <> 'BlobChunk'`;
  const rows = [];
  for (const { schema, name } of tables)
    rows.push(await db.$queryRawUnsafe(`SELECT row_to_json(t)::text AS row FROM "${schema}"."${name}" t`));
  return rows;
}

test('no cell of the demo warehouse reaches a result, a stored row or a generated file', async () => {
  const catalogId = await addDemoCatalog({ ...app.services, actor: SYSTEM });
  await app.waitForScan(catalogId);
  // What is stored before any query has run cannot have come from a cell.
  const cells = await cellsOf(await demoWarehouse(app.services.home), JSON.stringify(await everyRow()));
  const results = [];
  const findings = await app.findings(catalogId, { detector: ['privacy-convergence'] });
  for (const { id } of findings) {
    const { asset, measurable } = (await app.api.findings.get({ catalogId, id })).finding;
    const measurement = await app.api.warehouse.measure({ catalogId, urn: asset, question: measurable });
    const reference = { catalogId, measurementId: measurement.id };
    if (measurement.risk.verdict === 'clear')
      await expect(app.api.warehouse.compare(reference)).rejects.toThrow('needs no fix');
    else
      results.push(
        await app.api.warehouse.compare(reference),
        await app.api.warehouse.bundle({ ...reference, index: 0 }),
      );
    results.push(measurement, await app.api.warehouse.table({ catalogId, urn: asset }));
  }
  const idle = () =>
    eventually(async () => expect((await app.api.approvals.progress({ catalogId })).isBusy).toBe(false));
  await idle();
  const { proposals } = await app.api.approvals.queue({ catalogId, detector: 'privacy-convergence' });
  await app.api.approvals.approve({ catalogId, items: proposals.map((preview) => ticked(preview)) });
  await idle();

  expect(proposals.map(({ severity }) => severity)).toEqual(['critical', 'critical', 'low']);
  results.push(proposals, await app.api.approvals.exportChanges({ catalogId }), await everyRow());
  // The services' log must stay empty, which their harness checks.
  expect(cells.foundIn(JSON.stringify(results))).toEqual([]);
  expect(cells.foundIn('It was member7@example.com.')).toEqual(['member7@example.com']);
});

import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '@/test/eventually';
import { table, urn } from '@/test/records';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';
import { startStandIn, TOKEN } from '@/test/stand-in';

const harness = useServices();
const { importCatalog, rescan, findings, waitForScan, upload } = harness;

async function connect() {
  const standIn = await startStandIn(shop(), { mostPerPage: 2 });
  onTestFinished(standIn.stop);
  const catalogId = await harness.api.catalogs.connect({ name: 'Live', url: standIn.url, token: TOKEN });
  await waitForScan(catalogId);
  return { standIn, catalogId };
}

async function startHangingScan({ standIn, catalogId }) {
  standIn.intercept = ({ url }) => url.includes('scrollId');
  await harness.api.catalogs.rescan({ catalogId });
  await eventually(async () => {
    const { latestScan } = (await harness.api.catalogs.list()).find(({ id }) => id === catalogId);
    expect(latestScan).toMatchObject({ status: 'running', activity: 'Reading datasets (2 of 6)' });
  });
}

test.each([
  ['', 'export.json is empty.'],
  [JSON.stringify(shop({ isLabelled: true })).slice(0, -40), 'export.json is truncated'],
  ['{"name": "lineament"}', 'export.json is not a DataHub export'],
])(
  'bad file %# fails the scan, and leaves the findings, the graph and the old file',
  async (content, error) => {
    const catalogId = await importCatalog(shop());
    const before = await findings(catalogId);
    expect((await rescan(catalogId, content)).latestScan).toMatchObject({
      status: 'failed',
      error: expect.stringContaining(error),
    });
    expect(await findings(catalogId)).toEqual(before);
    expect((await harness.api.graph.search({ catalogId, text: 'email' })).total).toBe(2);
    expect((await rescan(catalogId)).latestScan.status).toBe('succeeded');
  },
);

test('a rescan rewrites only the findings that it changes, and leaves nothing staged', async () => {
  const { db } = harness.services;
  const records = [...shop(), ...table('dw.raw.leads', 'email', { owners: ['sales'] })];
  const catalogId = await importCatalog(records);
  const versions = () =>
    db.$queryRaw`SELECT id, asset, xmin::text FROM "Finding" WHERE "catalogId" = ${catalogId} ORDER BY id`;
  const before = await versions();
  await rescan(catalogId, [...records, ...table('dw.raw.leads', 'email #PII')]);
  const rewritten = (await versions()).filter((row, at) => row.xmin !== before[at].xmin);
  expect([before.length, rewritten.map(({ asset }) => asset)]).toEqual([4, [urn('dw.raw.leads')]]);
  await eventually(async () => expect(await db.stagedFinding.count()).toBe(0));
});

test('a scan that takes many statements to save is seen whole or not at all', async () => {
  const estate = (from, to, tag = '') =>
    Array.from({ length: to - from }, (_, at) =>
      table(`dw.crm.customers_${from + at}`, `email${tag}, own_${from + at}`, { owners: ['crm'] }),
    );
  const catalogId = await importCatalog(estate(0, 1));
  const statesDuring = async (content) => {
    const states = new Set();
    const look = async () => {
      const [{ state }] = await harness.services.db.$queryRaw`
        SELECT count(*) FILTER (WHERE status = 'open') || ' open, ' || (
          SELECT count(*) FROM "FindingEvent" WHERE "catalogId" = ${catalogId}) || ' events' AS state
        FROM "Finding" WHERE "catalogId" = ${catalogId}`;
      states.add(state);
    };
    await look();
    let isSaved = false;
    const saving = rescan(catalogId, content).finally(() => {
      isSaved = true;
    });
    while (!isSaved) await look();
    await saving;
    await look();
    return [...states];
  };

  expect(await statesDuring(estate(0, 1100))).toEqual(['1 open, 1 events', '1100 open, 1100 events']);
  expect(await statesDuring([...estate(0, 300, ' #PII'), ...estate(300, 1100)])).toEqual([
    '1100 open, 1100 events',
    '800 open, 1400 events',
  ]);
});

test('a scan that is cancelled once its findings are staged changes nothing, and the next is right', async () => {
  const { db } = harness.services;
  const catalogId = await importCatalog(shop());
  const before = await findings(catalogId);
  const newer = [...shop(), ...table('dw.raw.leads', 'email', { owners: ['sales'] })];
  const chunks = db.blobChunk;
  const { createMany } = chunks;
  const restore = () => {
    chunks.createMany = createMany;
  };
  onTestFinished(restore);
  const uploadIds = [await upload(newer)];
  const seen = [];
  chunks.createMany = async (query) => {
    restore();
    seen.push(await db.stagedFinding.count(), await findings(catalogId));
    await harness.api.catalogs.cancelScan({ catalogId });
    return createMany(query);
  };
  const scanId = await harness.api.catalogs.rescan({ catalogId, uploadIds });
  expect((await waitForScan(catalogId)).latestScan.status).toBe('cancelled');
  await eventually(() => expect(harness.services.queue.isRunning('scan', scanId)).toBe(false));
  expect(seen).toEqual([expect.toSatisfy((count) => count > 0), before]);
  expect([await findings(catalogId), await db.stagedFinding.count()]).toEqual([before, 0]);

  await rescan(catalogId, newer);
  expect(await findings(catalogId)).toHaveLength(before.length + 1);
  expect((await harness.api.graph.search({ catalogId, text: 'email' })).total).toBe(3);
});

test('several files are read in the order of their names', async () => {
  const uploadIds = [
    await upload(table('a', 'email #PII'), '10.json'),
    await upload(table('a', 'email'), '9.json'),
  ];
  const catalogId = await harness.api.catalogs.import({ name: 'Parts', uploadIds });
  expect((await waitForScan(catalogId)).fileNames).toEqual(['9.json', '10.json']);
  expect(await findings(catalogId, { detector: ['pii-regression'] })).toEqual([]);
});

test('a malformed record is counted in the overview', async () => {
  const catalogId = await importCatalog([...shop(), { aspectName: 'status' }]);
  expect((await harness.api.findings.overview({ catalogId })).summary.malformed.count).toBe(1);
});

test('a read that fails half way is a failed scan, not a smaller catalog', async () => {
  const { standIn, catalogId } = await connect();
  const before = await findings(catalogId);
  standIn.unreadableUrn = urn('dw.raw.customers');
  expect((await rescan(catalogId)).latestScan).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('lacks the privilege'),
  });
  expect([before.length, await findings(catalogId)]).toEqual([3, before]);
});

test('an empty DataHub scans, and has a graph', async () => {
  const { standIn, catalogId } = await connect();
  standIn.replace([]);
  expect((await rescan(catalogId)).goodScan.size).toEqual({ datasets: 0, columns: 0 });
  expect((await harness.api.graph.search({ catalogId, text: '' })).total).toBe(0);
  expect((await findings(catalogId)).map(({ isUnconfirmed }) => isUnconfirmed)).toEqual([true, true, true]);
});

test('a scan shows progress, refuses a twin, and can be cancelled', async () => {
  const live = await connect();
  const { catalogId } = live;
  await startHangingScan(live);
  await expect(harness.api.catalogs.rescan({ catalogId })).rejects.toThrow('being scanned already');
  expect(await harness.api.catalogs.cancelScan({ catalogId })).toEqual({ wasCancelled: true });
  expect((await waitForScan(catalogId)).latestScan.status).toBe('cancelled');
  live.standIn.intercept = null;
  await rescan(catalogId);
  expect(await harness.api.catalogs.cancelScan({ catalogId })).toEqual({ wasCancelled: false });
  expect((await waitForScan(catalogId)).latestScan.status).toBe('succeeded');
});

test('a scan that a shutdown interrupts is handed back, and taken up at the next start', async () => {
  const live = await connect();
  await startHangingScan(live);
  await harness.services.stop();
  live.standIn.intercept = null;
  await harness.start();
  const { latestScan } = await waitForScan(live.catalogId);
  expect(await harness.services.db.scan.findUnique({ where: { id: latestScan.id } })).toMatchObject({
    status: 'succeeded',
    attempts: 1,
  });
});

test('the token is stored encrypted, never listed, and never sent to a new address', async () => {
  const { catalogId, standIn } = await connect();
  const { api, services } = harness;
  expect(JSON.stringify([await api.catalogs.list(), await services.db.catalog.findMany()])).not.toContain(
    TOKEN,
  );
  await expect(api.catalogs.update({ catalogId, name: 'Live', url: `${standIn.url}/other` })).rejects.toThrow(
    'Enter the token again',
  );
  await api.catalogs.update({ catalogId, name: 'Renamed', url: standIn.url, token: '' });
  await expect(api.catalogs.update({ catalogId, name: 'Lost', token: 'mistyped' })).rejects.toThrow(
    /refused the token.*Nothing was changed/,
  );
  expect(await rescan(catalogId)).toMatchObject({ name: 'Renamed', latestScan: { status: 'succeeded' } });

  const moved = await startStandIn(shop());
  await api.catalogs.update({ catalogId, name: 'Renamed', url: moved.url, token: TOKEN }).finally(moved.stop);
  const trail = await services.db.auditEntry.findMany({
    where: { catalogId, action: 'connection' },
    orderBy: { id: 'asc' },
  });
  expect(trail.map(({ summary }) => summary)).toEqual([
    'Renamed the catalog from Live to Renamed',
    `Moved the connection from ${standIn.url} to ${moved.url}`,
    'Replaced the DataHub token',
  ]);
});

test('a graph query for a snapshot that has just been replaced is answered from the new one', async () => {
  const { db, graph } = harness.services;
  const catalogId = await importCatalog(shop());
  const { snapshotId } = await db.scan.findFirst({ where: { catalogId } });
  await rescan(catalogId);
  expect(await db.blob.count({ where: { id: snapshotId } })).toBe(0);
  expect(await graph.ask(snapshotId, 'models', null)).toMatchObject({ featureCount: 0 });
});

test('old files and snapshots are dropped, and removing a catalog leaves only its trail, even in mid-scan', async () => {
  const { db } = harness.services;
  const imported = await importCatalog(shop());
  await rescan(imported, shop({ isLabelled: true }));
  expect(await db.blob.count({ where: { catalogId: imported } })).toBe(2);

  const live = await connect();
  await startHangingScan(live);
  for (const catalogId of [imported, live.catalogId]) {
    await harness.api.catalogs.remove({ catalogId });
    const left = [db.blob, db.scan, db.finding, db.findingEvent].map((model) =>
      model.count({ where: { catalogId } }),
    );
    expect(await Promise.all(left)).toEqual([0, 0, 0, 0]);
  }
  expect(await db.auditEntry.count({ where: { action: 'removed' } })).toBe(2);
});

test('a catalog that is removed while its snapshot is being stored leaves no error in the log', async () => {
  const { db, queue } = harness.services;
  const catalogId = await importCatalog(shop());
  const blobs = db.blob;
  const { create } = blobs;
  onTestFinished(() => {
    blobs.create = create;
  });
  blobs.create = (query) => harness.api.catalogs.remove({ catalogId }).then(() => create(query));

  const scanId = await harness.api.catalogs.rescan({ catalogId });
  await eventually(async () => expect(await db.catalog.count({ where: { id: catalogId } })).toBe(0));
  await eventually(() => expect(queue.isRunning('scan', scanId)).toBe(false));
  expect(harness.logged).toEqual([]);
});

test('the cause of a failure is logged even if the database cannot record it, and the scan is tried again', async () => {
  const { db } = harness.services;
  const { blob, $transaction } = db;
  const { create } = blob;
  const catalogId = await importCatalog(shop());
  const restore = () => {
    [blob.create, db.$transaction] = [create, $transaction];
  };
  onTestFinished(restore);
  blob.create = () => Promise.reject(new Error('The disk is full'));
  db.$transaction = (run) =>
    $transaction.call(db, async (tx) => {
      const result = await run(tx);
      if ((await tx.scan.count({ where: { catalogId, status: 'failed' } })) === 0) return result;
      restore();
      throw new Error('The connection is lost');
    });

  expect((await rescan(catalogId)).latestScan.status).toBe('succeeded');
  const causes = harness.logged.splice(0).flatMap((line) => JSON.parse(line).err?.message ?? []);
  expect(causes).toEqual(['The disk is full', 'The connection is lost']);
});

test('files that lack most datasets replace nothing until that is accepted, and then it is not called clean', async () => {
  const catalogId = await importCatalog(shop());
  const accept = () => harness.api.catalogs.rescan({ catalogId, acceptLoss: true });
  expect(await rescan(catalogId, table('unrelated', 'id'), { acceptLoss: false })).toMatchObject({
    latestScan: {
      status: 'failed',
      loss: 'refused',
      error: expect.stringContaining('lacks 100% of the datasets'),
    },
    goodScan: { size: { datasets: 5 } },
  });
  await accept();
  expect((await waitForScan(catalogId)).goodScan.size.datasets).toBe(1);
  const { summary } = await harness.api.findings.overview({ catalogId });
  expect(summary.notChecked).toContainEqual(expect.objectContaining({ detector: 'source' }));
  await expect(accept()).rejects.toThrow('scanned since');
});

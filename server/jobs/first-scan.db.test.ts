import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { receiveUpload } from '@/server/core/catalogs/receive-upload';
import { readBlob } from '@/server/platform/blob-store';
import { aspects, chart, profiled, table, urn, user } from '@/test/records';
import { useServices } from '@/test/services';
import { startStandIn, TOKEN } from '@/test/stand-in';

const harness = useServices();

async function connect(standIn) {
  onTestFinished(standIn.stop);
  const catalogId = await harness.api.catalogs.connect({ name: 'Live', url: standIn.url, token: TOKEN });
  await harness.waitForScan(catalogId);
  return catalogId;
}

/** The data folder's files, and each stored file unpacked, since a search would not see into gzip. */
async function everythingKept() {
  const { db, home } = harness.services;
  const blobs = [];
  for (const { id } of await db.blob.findMany())
    blobs.push(gunzipSync(Buffer.concat((await readBlob(db, id)).chunks)));
  const files = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)));
  return [...files, ...blobs];
}

test('no value of a profile is kept, from a DataHub or from a file', async () => {
  const planted = 'planted-7f3a@example.org';
  const field = {
    sampleValues: [planted],
    max: planted,
    distinctValueFrequencies: [{ value: planted, frequency: 1 }],
  };
  const records = table('customers', 'email "A marker that is kept"', profiled({ email: field }));
  const [malformed] = aspects(urn('broken'), { datasetProfile: { fieldProfiles: [field] } });
  const quoted = records.map((record) => ({
    ...record,
    aspect: { value: JSON.stringify(record.aspect.json) },
  }));
  const packed = gzipSync(Buffer.from(`\ufeff${JSON.stringify(quoted)}`, 'utf16le'));
  const uploadId = await receiveUpload(harness.services, {
    name: 'export.json.gz',
    body: Readable.from([packed]),
  });

  for (const catalogId of [
    await connect(await startStandIn(records)),
    await harness.importCatalog([records, malformed]),
    await harness.api.catalogs.import({ name: 'Packed', uploadIds: [uploadId] }),
  ]) {
    const catalog = await harness.waitForScan(catalogId);
    const findings = await harness.findings(catalogId, { detector: ['exposed-samples'] });
    expect(findings).toHaveLength(1);
    expect(JSON.stringify([catalog, findings])).not.toContain(planted);
  }
  const kept = await everythingKept();
  const isKept = (text) => kept.some((bytes) => bytes.includes(text) || bytes.includes(text, 0, 'utf16le'));
  expect([isKept('A marker that is kept'), isKept(planted)]).toEqual([true, false]);
});

test('a file whose values could not be cut out is refused', async () => {
  await expect(harness.upload('PK\x03\x04', 'export.zip')).rejects.toThrow('export.zip is a zip archive');
});

test("the first scan finds drift in DataHub's history, which stays until the column is back", async () => {
  const standIn = await startStandIn(table('orders', 'id, total'));
  standIn.ingest([...table('orders', 'id'), ...chart('Sales', ['orders/total'])], { actor: user('ana') });
  const catalogId = await connect(standIn);
  const drift = () => harness.findings(catalogId, { detector: ['schema-drift'] });
  const open = [{ shelf: 'open', summary: expect.stringContaining('ana sent the change to DataHub') }];
  expect(await drift()).toMatchObject(open);
  await harness.rescan(catalogId);
  expect(await drift()).toMatchObject(open);
  standIn.ingest(table('orders', 'id, total'));
  await harness.rescan(catalogId);
  expect(await drift()).toMatchObject([{ shelf: 'resolved' }]);
});

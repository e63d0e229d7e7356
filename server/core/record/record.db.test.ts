import { expect, test } from 'vitest';
import { table } from '@/test/records';
import { useServices } from '@/test/services';

const harness = useServices();
const SALES = {
  name: 'Sales',
  purpose: 'To sell',
  legalBasis: 'contract',
  retention: '1 year',
  places: [{ name: '*.sales.*' }],
};
const customers = table('dw.sales.customers', 'email');

async function catalogWithActivity() {
  const catalogId = await harness.importCatalog([customers]);
  await harness.api.privacy.saveActivity({ catalogId, before: null, after: SALES });
  return { catalogId, read: () => harness.api.privacy.record({ catalogId }) };
}

test('a sign-off is audited, keeps its copy, and shows what a later scan changes', async () => {
  const { catalogId, read } = await catalogWithActivity();
  const { digest, record } = await read();
  await harness.api.privacy.signRecord({ catalogId, digest, follows: null, note: 'Yearly review' });
  expect(await read()).toMatchObject({ changes: [], signOffs: [{ by: 'tester', note: 'Yearly review' }] });
  expect(
    (await harness.api.audit.list({ catalogId })).lines.find(({ action }) => action === 'signed'),
  ).toMatchObject({
    actor: 'tester',
    reason: 'Yearly review',
    receipt: { digest, activities: ['Sales'] },
  });

  await harness.waitForScan(catalogId);
  await harness.rescan(catalogId, [
    table('dw.sales.customers', 'email, religion'),
    table('dw.ads.leads', 'email'),
  ]);
  const { changes, signOffs } = await read();
  expect(changes.map(({ field }) => field)).toEqual([
    'Special categories',
    'Open points',
    'Tables in no activity',
  ]);
  expect((await harness.api.privacy.signedRecord({ catalogId, id: signOffs[0].id })).record).toEqual(record);
  expect(await harness.findings(catalogId, { detector: ['unrecorded-processing'] })).toHaveLength(1);
});

test('only the record that was seen is signed, and only once', async () => {
  const { catalogId, read } = await catalogWithActivity();
  const { digest, declared } = await read();
  await harness.api.privacy.saveActivity({
    catalogId,
    before: declared[0],
    after: { ...SALES, purpose: 'To profile' },
  });
  const sign = (seen) => harness.api.privacy.signRecord({ catalogId, digest: seen, follows: null });
  await expect(sign(digest)).rejects.toThrow('has changed since you opened it');

  const current = (await read()).digest;
  const outcomes = await Promise.allSettled([sign(current), sign(current)]);
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect((await read()).signOffs).toHaveLength(1);
});

test("an empty record, a namesake and another catalog's sign-off are refused", async () => {
  const { catalogId, read } = await catalogWithActivity();
  const { privacy } = harness.api;
  await expect(
    privacy.saveActivity({ catalogId, before: null, after: { ...SALES, name: 'sales' } }),
  ).rejects.toThrow('Another activity has that name');
  await privacy.signRecord({ catalogId, digest: (await read()).digest, follows: null });

  const other = { catalogId: await harness.importCatalog([customers]) };
  const { digest } = await privacy.record(other);
  await expect(privacy.signRecord({ ...other, digest, follows: null })).rejects.toThrow(
    'Declare an activity',
  );
  await expect(privacy.signedRecord({ ...other, id: (await read()).signOffs[0].id })).rejects.toThrow(
    'no such sign-off',
  );
});

test('the demo has a signed record, and its planted faults are what has changed', async () => {
  const catalogId = await harness.api.catalogs.addDemo();
  await harness.waitForScan(catalogId);
  const { signOffs, changes } = await harness.api.privacy.record({ catalogId });
  expect(signOffs).toHaveLength(1);
  expect(changes.find(({ field }) => field === 'Tables in no activity').added).toContain(
    'DuckDB harbourlight.research.complaint_history',
  );
});

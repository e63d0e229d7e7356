import { afterEach, expect, test, vi } from 'vitest';
import { ticked } from '@/test/approving';
import { broken, unlabelled } from '@/test/faulty-records';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';
import { openCatalog } from '@/test/write-back';

const app = useServices();
afterEach(() => vi.useRealTimers());

const trailOf = async (catalogId, search) =>
  (await app.api.audit.list({ catalogId, search })).lines
    .map(({ action, summary }) => `${action}: ${summary}`)
    .reverse();

test('the trail holds each import and scan, with what it found or that it failed', async () => {
  const catalogId = await app.importCatalog(shop());
  await app.rescan(catalogId);
  await app.rescan(catalogId, 'not an export');
  await app.rescan(catalogId, shop({ isLabelled: true }));
  expect(await trailOf(catalogId)).toEqual([
    'imported: Imported export.json, with 5 datasets. Findings: 3 new',
    'scanned: Scanned 5 datasets. Findings: no change',
    'scan-failed: The import of export.json failed',
    'imported: Imported export.json, with 5 datasets. Findings: 1 resolved',
  ]);
  expect(await trailOf(catalogId, 'failed')).toHaveLength(1);
});

test('a dismissal says when it will expire, and its expiry is there before anybody opens the inbox', async () => {
  const catalogId = await app.importCatalog(unlabelled());
  const [{ id, title }] = await app.findings(catalogId);
  await app.api.findings.dismiss({ catalogId, ids: [id], reason: 'Masked', until: '2099-03-04T05:06:00Z' });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2099-03-05') });
  expect(await trailOf(catalogId, id)).toEqual([
    `dismissed: ${title} (until 2099-03-04 05:06 UTC)`,
    `expired: ${title}`,
  ]);
});

test('the search goes by what happened, and an export holds what it lists, with their writes', async () => {
  const catalog = await openCatalog(app, 'DataHub v1.7.0', [...unlabelled(), ...broken()]);
  const isLink = ({ action }) => action.includes('link');
  const [{ approvalId }] = await catalog.approve(ticked(await catalog.preview('lineage-break'), isLink));
  await catalog.approve(ticked(await catalog.preview('pii-regression')));
  catalog.standIn.sabotage = ({ isWrite }) => isWrite && 403;
  await catalog.undo(approvalId);

  const exported = async (search) =>
    JSON.parse(await app.api.audit.export({ ...catalog, search, format: 'json' })).map(
      ({ action, writes }) => [action, writes],
    );
  expect(await exported('undone')).toEqual([]);
  for (const search of ['Undo failed', 'privilege'])
    expect(await exported(search)).toEqual([
      ['undone', 'failed'],
      ['sent', null],
      ['failed', null],
    ]);
  expect(await app.api.audit.export({ ...catalog, search: 'failed', format: 'csv' })).not.toContain('PII');
});

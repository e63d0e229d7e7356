import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SYSTEM } from '@/server/platform/actors';
import { ticked } from '@/test/approving';
import { broken, unlabelled } from '@/test/faulty-records';
import { useServices } from '@/test/services';
import { shop } from '@/test/shop';
import { verifyTrail } from '@/test/trail';
import { openCatalog } from '@/test/write-back';
import { recordAudit } from './record-audit';
import { recordTeamEvent } from './team-log';

const app = useServices();

async function addCatalog(id) {
  await app.services.db.catalog.create({ data: { id, name: id, kind: 'export', createdBy: 'tester' } });
  return id;
}
const append = (catalogId, drafts) =>
  app.services.db.$transaction((tx) => recordAudit(tx, catalogId, SYSTEM, drafts));
const entriesOf = async (catalogId, search) =>
  JSON.parse(await app.api.audit.export({ catalogId, search, format: 'json' }));

test('Postgres and the verifier agree on the hash of any text and any receipt', async () => {
  const catalogId = await addCatalog('any-1');
  const text = fc.string({ unit: 'binary' });
  const draft = fc.record({
    action: fc.constant('measured'),
    summary: text,
    reason: fc.option(text),
    receipt: fc.dictionary(fc.string({ unit: 'grapheme' }), fc.jsonValue({ stringUnit: 'grapheme' })),
  });
  const awkward = JSON.parse(
    '{"__proto__": [1e21, -1.5e-7, 5e-324], "10": "\\u007f", "9": {}, "é": "\\b\\u0001"}',
  );
  await append(catalogId, [
    ...fc.sample(draft, 600),
    { action: 'policy', summary: '\ufeff"\\', receipt: awkward },
  ]);
  expect(await verifyTrail(app.api, catalogId)).toMatchObject({ verdict: 'intact', entries: 601 });
});

test('writers at the same time, some of which fail, leave each trail one unbroken chain', async () => {
  const { db } = app.services;
  const trails = [await addCatalog('busy-1'), await addCatalog('busy-2')];
  const before = await db.auditEntry.count({ where: { catalogId: 'team' } });
  const drafts = ['first', 'second'].map((summary) => ({ action: 'policy', summary }));
  const write = (turn) =>
    db.$transaction(async (tx) => {
      await recordAudit(tx, trails[turn % 2], SYSTEM, drafts);
      await tx.$executeRaw`SELECT pg_sleep(0.002)`;
      if (turn % 5 === 0) throw new Error('Rolled back');
    });
  const turns = Array.from({ length: 40 }, (_, turn) => turn);
  await Promise.allSettled(
    turns.flatMap((turn) => [write(turn), recordTeamEvent(db, SYSTEM, `Turn ${turn}`)]),
  );

  for (const [catalogId, entries] of [...trails.map((id) => [id, 32]), ['team', before + 40]])
    expect(await verifyTrail(app.api, catalogId)).toMatchObject({ verdict: 'intact', catalogId, entries });
});

test('the database refuses to change or delete an entry', async () => {
  const { db } = app.services;
  for (const change of [
    db.auditEntry.updateMany({ data: { actor: 'other' } }),
    db.auditEntry.deleteMany(),
    db.$executeRaw`TRUNCATE "AuditEntry"`,
  ])
    await expect(change).rejects.toThrow('never changed or deleted');
});

test('a filtered export says so in every entry, and cannot be verified even if everything matched', async () => {
  const catalogId = await app.importCatalog(shop());
  const search = 'tester';
  const [entry] = await entriesOf(catalogId, search);
  expect([entry.filter, entry.hash]).toEqual([search, undefined]);
  expect(await app.api.audit.export({ catalogId, search, format: 'csv' })).toMatch(
    /,filter\r\n.*,,tester\r\n/,
  );
  await expect(verifyTrail(app.api, catalogId, { search })).rejects.toThrow('matched a search');
});

test('undoing and removing only add entries, and the trail of a removed catalog reads as it did', async () => {
  const catalog = await openCatalog(app, 'DataHub v1.7.0', [...unlabelled(), ...broken()]);
  const { catalogId } = catalog;
  const isLink = ({ action }) => action.includes('link');
  const [link] = await catalog.approve(ticked(await catalog.preview('lineage-break'), isLink));
  const [label] = await catalog.approve(ticked(await catalog.preview('pii-regression')));
  const { hash } = await app.api.audit.last({ catalogId });
  await catalog.undo(label.approvalId);
  catalog.standIn.sabotage = ({ isWrite }) => isWrite && 403;
  await catalog.undo(link.approvalId);
  await catalog.settled();
  const before = await entriesOf(catalogId);

  await app.api.catalogs.remove({ catalogId });
  await app.api.catalogs.remove({ catalogId });
  expect(await entriesOf(catalogId)).toEqual([
    ...before,
    expect.objectContaining({ action: 'removed', actor: 'tester' }),
  ]);
  expect(await verifyTrail(app.api, catalogId, { hash })).toMatchObject({ verdict: 'intact' });
  for (const search of ['undone', 'undo failed'])
    expect((await app.api.audit.list({ catalogId, search })).lines).toHaveLength(1);
  expect(await app.api.catalogs.removed()).toMatchObject([{ id: catalogId, removedBy: 'tester' }]);
  await expect(append(catalogId, [{ action: 'policy', summary: 'Late' }])).rejects.toThrow('does not exist');
});

test('a new catalog that draws the id of a removed one draws again', async () => {
  const removed = await app.importCatalog(shop());
  await app.api.catalogs.remove({ catalogId: removed });
  const uploadIds = [await app.upload(shop())];
  const draw = vi.spyOn(crypto, 'randomBytes').mockReturnValueOnce(Buffer.from(removed.slice(-6), 'hex'));
  syncBuiltinESMExports();
  onTestFinished(() => {
    draw.mockRestore();
    syncBuiltinESMExports();
  });
  const catalogId = await app.api.catalogs.import({ name: 'Test', uploadIds });
  await app.waitForScan(catalogId);
  expect(draw.mock.calls.slice(0, 2)).toEqual([[3], [3]]);
  expect(catalogId).not.toBe(removed);
});

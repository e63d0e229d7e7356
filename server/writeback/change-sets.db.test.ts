import { describe, expect, test } from 'vitest';
import { digestOf } from '@/engine/base/digest';
import { addition } from '@/engine/writeback/proposals/change-set';
import { essenceOf, ticked } from '@/test/approving';
import { table, urn } from '@/test/records';
import { useServices } from '@/test/services';
import { openCatalog } from '@/test/write-back';
import { approveChangeSet, previewChangeSet } from './change-sets';

const app = useServices();
const entity = 'urn:li:document:lineament-decision';
const decision = {
  kind: 'document',
  subtype: 'Decision',
  entity,
  title: 'No',
  text: 'Dark.',
  assets: [urn('dw.a.b')],
};
const changeSet = {
  topic: 'refusal',
  title: 'Publish the refusal',
  reason: 'Blind spot',
  steps: [addition(decision, 'b')],
};

describe.each(['a local catalog', 'DataHub v1.5.0'])('on %s', (target) => {
  test('a change set is approved once however often it is sent, undone, and approved anew', async () => {
    const catalog = await openCatalog(app, target, [table('dw.a.b', 'id')]);
    const caller = { ...app.services, actor: { name: 'tester' } };
    const preview = () => previewChangeSet(caller, catalog.catalogId, changeSet);
    const approve = (consent) => approveChangeSet(caller, catalog.catalogId, changeSet, consent);
    const before = essenceOf(await catalog.entities());

    const consent = ticked(await preview());
    expect(await approve({ ...consent, digests: ['stale'] })).toEqual({ outcome: 'changed' });
    const results = await Promise.all([approve(consent), approve(consent)]);
    await catalog.settled();
    expect(results.map(({ outcome }) => outcome).sort()).toEqual(['already-approved', 'approved']);
    expect((await catalog.aspects(entity)).subTypes).toEqual({ typeNames: ['Decision'] });
    expect(await preview()).toMatchObject({
      steps: [{ action: 'Publish a Decision document', isAlreadySo: true }],
      approvals: [{ title: 'Publish the refusal', status: 'confirmed', canUndo: true }],
    });

    // Approvals that a release has stored are found again by this prefix.
    const stored = await caller.db.approval.findUnique({ where: { id: results[0].approvalId } });
    expect(stored.fingerprint).toMatch(`motion ${digestOf('refusal')} `);

    await catalog.undo(results[0].approvalId);
    expect(essenceOf(await catalog.entities())).toEqual(before);
    expect(await approve(ticked(await preview()))).toMatchObject({ outcome: 'approved' });
    await catalog.settled();
    expect((await catalog.aspects(entity)).status?.removed).toBeFalsy();
    expect((await catalog.approvals()).map(({ kind }) => kind)).toEqual(['approval', 'undo', 'approval']);
  });
});

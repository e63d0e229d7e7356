import { LineamentError } from '@/engine/base/errors';
import type { Activity } from '@/engine/policy/activities';
import { digestOfRecord, type RecordChange, recordChanges } from '@/engine/record/changes';
import { type ProcessingRecord, recordSchema } from '@/engine/record/record-schema';
import type { RecordDocument } from '@/engine/reports/record/record-document';
import type { Caller, InCatalog } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { askGraph } from '@/server/core/graph/explore';
import { type EntryEdit, summarizeEdit, withEdit } from '@/server/core/policy/edit-entry';
import { editPolicy, getPolicy } from '@/server/core/policy/edit-policy';
import type { RecordSignOff } from '@/server/platform/db/generated/client';
import { fromJson, storableCopy } from '@/server/platform/db/storable';
import { saveSignOff } from './sign-offs';

export type SignOff = NonNullable<RecordDocument['signOff']> & { id: number };

export interface RecordView {
  record: ProcessingRecord;
  /** As the policy has them, in the same order. */
  declared: Activity[];
  digest: string;
  /** The latest first. */
  signOffs: SignOff[];
  /** Since the latest. */
  changes: RecordChange[];
}

const signOffOf = ({ id, actor, at, note }: Omit<RecordSignOff, 'record'>): SignOff => ({
  id,
  by: actor,
  at: at.toISOString(),
  note,
});

/** The policy's activities, filled in from the last scan. */
export async function getRecord(caller: Caller, { catalogId }: InCatalog): Promise<RecordView> {
  const { policy } = await getPolicy(caller, { catalogId });
  // As it would be stored, so that text which Postgres cannot hold is no change.
  const record = storableCopy(await askGraph(caller, catalogId, 'record', policy));
  const rows = await caller.db.recordSignOff.findMany({
    where: { catalogId },
    orderBy: { id: 'desc' },
    omit: { record: true },
  });
  const signed = rows[0] && (await getSignedRecord(caller, { catalogId, id: rows[0].id }));
  return {
    record,
    declared: policy.activities,
    digest: digestOfRecord(record),
    signOffs: rows.map(signOffOf),
    changes: signed ? recordChanges(signed.record, record) : [],
  };
}

export async function getSignedRecord(
  { db }: Caller,
  { catalogId, id }: InCatalog & { id: number },
): Promise<RecordDocument> {
  const row = await db.recordSignOff.findFirst({ where: { catalogId, id } });
  if (!row) throw new LineamentError('not-found', 'There is no such sign-off.');
  return { record: fromJson(recordSchema, row.record), signOff: signOffOf(row) };
}

/** `digest` and `follows` are the record and the last sign-off that the signer saw. */
export async function signRecord(
  caller: Caller,
  {
    catalogId,
    digest,
    follows,
    note,
  }: InCatalog & { digest: string; follows: number | null; note?: string | null },
): Promise<void> {
  const { record, digest: current } = await getRecord(caller, { catalogId });
  if (record.activities.length === 0)
    throw new LineamentError('bad-input', 'Declare an activity before you sign the record off.');
  if (current !== digest)
    throw new LineamentError(
      'conflict',
      'The record has changed since you opened it. Read it again, then sign it off.',
    );
  await caller.db.$transaction(async (tx) => {
    await lockCatalog(tx, catalogId);
    if ((await tx.recordSignOff.count({ where: { catalogId, id: { gt: follows ?? 0 } } })) > 0)
      throw new LineamentError('conflict', 'The record has just been signed off.');
    await saveSignOff(tx, { catalogId, record, by: caller.actor.name, note: note || null });
  });
}

export function saveActivity(caller: Caller, edit: EntryEdit<Activity>): Promise<void> {
  const summary = summarizeEdit(edit, ({ name }) => `the activity “${name}”`);
  return editPolicy(caller, edit.catalogId, { reason: edit.reason, summary }, ({ policy }) => {
    const activities = withEdit(policy.activities, edit);
    const namesakes = activities.filter(({ name }) => name.toLowerCase() === edit.after?.name.toLowerCase());
    if (namesakes.length > 1) throw new LineamentError('conflict', 'Another activity has that name.');
    return { ...policy, activities };
  });
}

export async function exportFides(caller: Caller, { catalogId }: InCatalog): Promise<string> {
  const { policy } = await getPolicy(caller, { catalogId });
  return askGraph(caller, catalogId, 'fides', policy);
}

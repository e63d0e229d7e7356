import { count } from '@/engine/base/prose';
import { digestOfRecord } from '@/engine/record/changes';
import type { ProcessingRecord } from '@/engine/record/record-schema';
import { recordAudit } from '@/server/core/audit/record-audit';
import type { Transaction } from '@/server/platform/db/database';
import { asJson, storable } from '@/server/platform/db/storable';

interface NewSignOff {
  catalogId: string;
  record: ProcessingRecord;
  by: string;
  note: string | null;
}

/** Keeps the record as it stands, with its entry in the audit trail. */
export async function saveSignOff(
  tx: Transaction,
  { catalogId, record, by, note }: NewSignOff,
): Promise<void> {
  const { id } = await tx.recordSignOff.create({
    data: { catalogId, actor: by, note: note && storable(note), record: asJson(record) },
    select: { id: true },
  });
  const { activities, unrecorded } = record;
  const openPoints = activities.flatMap((activity) => activity.openPoints).length;
  const contents = [
    count(activities.length, 'activity', 'activities'),
    count(openPoints, 'open point'),
    `${count(unrecorded.length, 'table')} in no activity`,
  ];
  await recordAudit(tx, catalogId, { name: by }, [
    {
      action: 'signed',
      summary: `Signed off the record of processing: ${contents.join(', ')}`,
      reason: note,
      receipt: {
        signOff: id,
        digest: digestOfRecord(record),
        activities: activities.map(({ name }) => name),
      },
    },
  ]);
}

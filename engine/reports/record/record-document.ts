import { listOf } from '@/engine/base/prose';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import type { RecordChange } from '@/engine/record/changes';
import type { ProcessingRecord } from '@/engine/record/record-schema';

/** A record as it is handed over. */
export interface RecordDocument {
  record: ProcessingRecord;
  /** The last sign-off, where a console knows of one. */
  signOff?: { by: string; at: string; note: string | null };
  /** Since that sign-off, or since an earlier file. */
  changes?: RecordChange[];
}

export const RECORD_TITLE = 'Record of processing activities';

/** A copy must never pass for signed when it is not. */
export function describeStanding({ signOff, changes = [] }: RecordDocument): string {
  if (!signOff) return 'This copy is not signed off.';
  const signature = `by ${signOff.by} on ${signOff.at.slice(0, 10)}`;
  if (changes.length > 0)
    return `This copy is not signed off. It has changed since the sign-off ${signature}.`;
  return `Signed off ${signature}.${signOff.note ? ` ${signOff.note}` : ''}`;
}

export function describeGaps({ notChecked, assets }: ProcessingRecord): string[] {
  const byUrn = indexByUrn(assets);
  return notChecked.map(({ reason, assets: urns }) =>
    urns.length === 0
      ? reason
      : `${reason} (${listOf(urns.map((asset) => placeName({ asset, column: null }, byUrn)))})`,
  );
}

export function jsonOfRecord({ record, ...rest }: RecordDocument): object {
  return { ...record, ...rest };
}

import { formatNumber } from '@/engine/base/prose';
import type { FixKind } from '@/engine/findings/fix';

/** How one kind of fix has fared for one detector. It is stored in DataHub, so only add fields. */
export interface TrackRecord {
  detector: string;
  fix: FixKind;
  /** Written whole, and read back. */
  applied: number;
  /** The detector fell silent on a fresh read. */
  verified: number;
  /** Verified, and then the finding came back. */
  regressed: number;
  /** The detector still fired after it. */
  ineffective: number;
  /** Taken back whole, and read back. */
  undone: number;
  /** Verified, and neither regressed nor taken back. */
  held: number;
}

export const NO_TRACK_RECORD = 'No track record yet';

export function describeTrackRecord(record: TrackRecord | undefined): string {
  if (!record || record.verified === 0) return NO_TRACK_RECORD;
  const { applied, verified, regressed, undone } = record;
  return `${formatNumber(verified)} of ${formatNumber(applied)} verified, ${regressed === 0 ? 'none' : formatNumber(regressed)} regressed${undone > 0 ? `, ${formatNumber(undone)} undone` : ''}`;
}

import type { Caller } from '@/server/core/caller';
import { disagreementAmong } from '@/server/platform/agreement';
import { membersIn } from '@/server/platform/db/presence';

export interface WorkersStatus {
  /** How many processes take scans, writes and deliveries. */
  working: number;
  disagreement: string | null;
}

/** Null on the embedded database, whose one console does everything. */
export async function getWorkersStatus({ db }: Caller): Promise<WorkersStatus | null> {
  const members = await membersIn(db);
  if (members.length === 0) return null;
  return {
    working: members.filter(({ role }) => role !== 'front').length,
    disagreement: disagreementAmong(members),
  };
}

import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller, InCatalog } from '@/server/core/caller';
import type { ScanStatus } from '@/server/platform/db/generated/client';
import { SCHEDULE } from './due-scans';
import { nextRun, nextRuns, type Timing } from './next-runs';

const PREVIEWED_RUNS = 3;

export interface ScheduleView extends Timing {
  nextRunAt: string;
  lastRun: { at: string; status: ScanStatus; error: string | null } | null;
}

export async function getSchedule({ db }: Caller, { catalogId }: InCatalog): Promise<ScheduleView | null> {
  const schedule = await db.scanSchedule.findUnique({ where: { catalogId } });
  if (!schedule) return null;
  const last = await db.scan.findFirst({
    where: { catalogId, actor: SCHEDULE.name },
    orderBy: { id: 'desc' },
  });
  return {
    cron: schedule.cron,
    timeZone: schedule.timeZone,
    nextRunAt: schedule.nextRunAt.toISOString(),
    lastRun: last && { at: last.queuedAt.toISOString(), status: last.status, error: last.error },
  };
}

export function previewSchedule(timing: Timing): { runs: string[]; timeZone: string } {
  const runs = nextRuns(timing, new Date(), PREVIEWED_RUNS).map((run) => run.toISOString());
  return { runs, timeZone: timing.timeZone };
}

/** A null timing switches the schedule off. */
export async function setSchedule(
  caller: Caller,
  { catalogId, timing }: { catalogId: string; timing: Timing | null },
): Promise<void> {
  const data = timing && { catalogId, ...timing, nextRunAt: nextRun(timing, new Date()) };
  await changeCatalog(caller, catalogId, async (tx) => {
    const { count } = await tx.scanSchedule.deleteMany({ where: { catalogId } });
    if (data) await tx.scanSchedule.create({ data });
    else if (count === 0) return null;
    const summary = data
      ? `Scheduled scans for ${data.cron}, in ${data.timeZone}`
      : 'Stopped scheduled scans';
    return { action: 'automation', summary };
  });
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { CalendarClock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isFollowed } from '@/components/catalogs/use-catalogs';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { TimeAgo } from '@/components/shared/ui/time';
import { useNotify } from '@/components/shared/ui/toast';
import type { Timing } from '@/server/automation/schedule/next-runs';
import type { ScheduleView } from '@/server/automation/schedule/schedules';
import { describeCron, formatRun } from './cadence';
import { TimingDialog } from './timing-dialog';

const POLL_MS = 10_000;
const OUTCOMES = {
  queued: 'is queued',
  running: 'is running',
  succeeded: 'succeeded',
  failed: 'failed',
  cancelled: 'was cancelled',
};

export function ScheduleSection(): ReactNode {
  const trpc = useTRPC();
  const notify = useNotify();
  const { catalog, catalogId } = useCatalog();
  const [isEditing, setIsEditing] = useState(false);
  const query = useQuery(trpc.operations.schedule.queryOptions({ catalogId }, { refetchInterval: POLL_MS }));
  const set = useMutation(trpc.operations.setSchedule.mutationOptions());
  const switchOff = ({ cron, timeZone }: ScheduleView): void => {
    const undo = (): void => set.mutate({ catalogId, timing: { cron, timeZone } });
    set.mutate(
      { catalogId, timing: null },
      { onSuccess: () => notify({ text: 'The schedule is off.', undo }) },
    );
  };

  return (
    <Section title="Schedule">
      <Loaded query={query}>
        {(schedule) => (
          <div className="space-y-2">
            <div className={BOX_CLASS}>
              <div className="flex items-center gap-3 px-4 py-3 max-md:flex-wrap">
                <CalendarClock className={schedule ? 'size-5 text-accent' : 'size-5 text-muted'} />
                <div className="min-w-0 flex-1 max-md:basis-3/5">
                  <Summary schedule={schedule} isFollowed={isFollowed(catalog)} />
                </div>
                {schedule && (
                  <Button
                    look="ghost"
                    needs="administer"
                    disabled={set.isPending}
                    onClick={() => switchOff(schedule)}
                  >
                    Switch off
                  </Button>
                )}
                <Button needs="administer" onClick={() => setIsEditing(true)}>
                  {schedule ? 'Change' : 'Set a schedule'}
                </Button>
              </div>
            </div>
            {schedule?.lastRun?.error && <Notice tone="critical">{schedule.lastRun.error}</Notice>}
            {schedule && catalog.kind !== 'datahub' && (
              <Notice>This catalog is not a live DataHub, so each scan reads the same files again.</Notice>
            )}
            {isEditing && <ScheduleDialog timing={schedule} onClose={() => setIsEditing(false)} />}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function ScheduleDialog({ timing, onClose }: { timing: Timing | null; onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const save = useMutation(
    useTRPC().operations.setSchedule.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  return (
    <TimingDialog
      title="Scan on a schedule"
      description="If Lineament is not running when a scan is due, it runs one catch-up scan when it starts again."
      noun="scans"
      timing={timing}
      saving={save}
      onSave={(next) => save.mutate({ catalogId, timing: next })}
      onClose={onClose}
    />
  );
}

function Summary({
  schedule,
  isFollowed,
}: {
  schedule: ScheduleView | null;
  isFollowed: boolean;
}): ReactNode {
  if (!schedule) {
    return (
      <>
        <p className="font-medium">This catalog has no schedule</p>
        <p className="text-muted">
          {isFollowed
            ? 'It needs none while it is followed, and is read whole once a day.'
            : 'It is scanned when somebody starts a scan, and after a fix.'}
        </p>
      </>
    );
  }
  const { cron, timeZone, nextRunAt, lastRun } = schedule;
  return (
    <>
      <p className="font-medium">
        Scanned {describeCron(cron)} <span className="font-normal text-muted">({timeZone})</span>
      </p>
      <p className="text-muted">
        Next scan: <time dateTime={nextRunAt}>{formatRun(nextRunAt, timeZone)}</time>.
        {lastRun && (
          <>
            {' '}
            The last scheduled scan, <TimeAgo at={lastRun.at} />, {OUTCOMES[lastRun.status]}.
          </>
        )}
      </p>
    </>
  );
}

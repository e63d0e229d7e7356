import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { explainError, INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Options, SelectField } from '@/components/shared/ui/select-field';
import { useSettled } from '@/components/shared/ui/use-settled';
import type { Timing } from '@/server/automation/schedule/next-runs';
import { type Cadence, cadenceOf, cronOf, DEFAULT_CRON, formatRun, WEEKDAYS } from './cadence';

const REPEATS: Record<Cadence['repeat'], string> = {
  hourly: 'Every hour',
  daily: 'Every day',
  weekdays: 'On weekdays',
  weekly: 'Every week',
  cron: 'By a cron expression',
};
const TYPING_MS = 300;

export function ScheduleDialog({ timing, onClose }: { timing: Timing | null; onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const zones = useId();
  const [cadence, setCadence] = useState(cadenceOf(timing?.cron ?? DEFAULT_CRON));
  const [timeZone, setTimeZone] = useState(
    timing?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  );
  const edit = (changes: Partial<Cadence>): void => setCadence({ ...cadence, ...changes });
  const save = useMutation(
    useTRPC().operations.setSchedule.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  const cron = cronOf(cadence);
  const { repeat } = cadence;

  return (
    <FormDialog
      title="Scan on a schedule"
      description="If Lineament is not running when a scan is due, it runs one catch-up scan when it starts again."
      onClose={onClose}
      onSubmit={() => save.mutate({ catalogId, timing: { cron, timeZone } })}
      error={save.error}
      submitLabel="Save schedule"
      isDisabled={save.isPending}
    >
      <div className="grid auto-cols-fr grid-flow-col gap-3">
        <SelectField label="Repeat" value={repeat} onChange={(next) => edit({ repeat: next, cron })}>
          <Options options={REPEATS} />
        </SelectField>
        {repeat === 'weekly' && (
          <SelectField
            label="Day"
            value={String(cadence.weekday)}
            onChange={(day) => edit({ weekday: Number(day) })}
          >
            <Options options={Object.fromEntries(WEEKDAYS.entries())} />
          </SelectField>
        )}
        {repeat === 'cron' && (
          <Field
            label="Cron expression"
            required
            value={cadence.cron}
            onChange={(text) => edit({ cron: text })}
          />
        )}
        {repeat !== 'cron' && repeat !== 'hourly' && (
          <Field label="Time" type="time" required value={cadence.time} onChange={(time) => edit({ time })} />
        )}
      </div>
      <Field label="Time zone" required list={zones} value={timeZone} onChange={setTimeZone} />
      <datalist id={zones}>
        {Intl.supportedValuesOf('timeZone').map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
      <NextRuns cron={useSettled(cron, TYPING_MS)} timeZone={useSettled(timeZone, TYPING_MS)} />
    </FormDialog>
  );
}

function NextRuns(timing: Timing): ReactNode {
  const { data, error } = useQuery(
    useTRPC().operations.previewSchedule.queryOptions(timing, { placeholderData: keepPreviousData }),
  );
  return (
    <div role="status" className="min-h-23 rounded-lg bg-canvas px-3 py-2">
      <p className="text-muted text-xs">Next scans</p>
      {error ? (
        <p className="text-critical">{explainError(error)}</p>
      ) : (
        data?.runs.map((at) => <p key={at}>{formatRun(at, data.timeZone)}</p>)
      )}
    </div>
  );
}

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { explainError, useTRPC } from '@/components/shared/api/trpc';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Options, SelectField } from '@/components/shared/ui/select-field';
import { useSettled } from '@/components/shared/ui/use-settled';
import { pick } from '@/engine/base/collections';
import type { Timing } from '@/server/automation/schedule/next-runs';
import { type Cadence, cadenceOf, cronOf, DEFAULT_CRON, formatRun, WEEKDAYS } from './cadence';

const REPEATS: Record<Cadence['repeat'], string> = {
  hourly: 'Every hour',
  daily: 'Every day',
  weekdays: 'On weekdays',
  weekly: 'Every week',
  cron: 'By a cron expression',
};
const AT_MOST_DAILY = pick(REPEATS, ['daily', 'weekdays', 'weekly']);
const TYPING_MS = 300;

interface TimingDialogProps {
  title: string;
  description: string;
  /** What happens at each time, in the plural. */
  noun: string;
  isAtMostDaily?: boolean;
  timing: Timing | null;
  saving: { error: unknown; isPending: boolean };
  onSave(timing: Timing): void;
  onClose(): void;
}

export function TimingDialog(props: TimingDialogProps): ReactNode {
  const { noun, isAtMostDaily, timing, saving, onSave, ...dialog } = props;
  const zones = useId();
  const [cadence, setCadence] = useState(cadenceOf(timing?.cron ?? DEFAULT_CRON));
  const [timeZone, setTimeZone] = useState(
    timing?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  );
  const edit = (changes: Partial<Cadence>): void => setCadence({ ...cadence, ...changes });
  const cron = cronOf(cadence);
  const { repeat } = cadence;

  return (
    <FormDialog
      {...dialog}
      onSubmit={() => onSave({ cron, timeZone })}
      error={saving.error}
      submitLabel="Save schedule"
      isDisabled={saving.isPending}
    >
      <div className="grid auto-cols-fr grid-flow-col gap-3">
        <SelectField label="Repeat" value={repeat} onChange={(next) => edit({ repeat: next, cron })}>
          <Options options={isAtMostDaily ? AT_MOST_DAILY : REPEATS} />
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
      <NextRuns noun={noun} cron={useSettled(cron, TYPING_MS)} timeZone={useSettled(timeZone, TYPING_MS)} />
    </FormDialog>
  );
}

function NextRuns({ noun, ...timing }: Timing & { noun: string }): ReactNode {
  const { data, error } = useQuery(
    useTRPC().operations.previewSchedule.queryOptions(timing, { placeholderData: keepPreviousData }),
  );
  return (
    <div role="status" className="min-h-23 rounded-lg bg-canvas px-3 py-2">
      <p className="text-muted text-xs">Next {noun}</p>
      {error ? (
        <p className="text-critical">{explainError(error)}</p>
      ) : (
        data?.runs.map((at) => <p key={at}>{formatRun(at, data.timeZone)}</p>)
      )}
    </div>
  );
}

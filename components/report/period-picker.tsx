import { CalendarRange, Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Picker } from '@/components/shared/ui/picker';
import { unique } from '@/engine/base/collections';
import type { PeriodRequest } from '@/engine/reports/period/period';
import { datesOf } from './use-report-url';

const PRESETS = [
  ['This month', 'month', 0],
  ['Last month', 'month', 1],
  ['This quarter', 'quarter', 0],
  ['Last quarter', 'quarter', 1],
  ['This year', 'year', 0],
  ['Last year', 'year', 1],
] as const;

interface PeriodPickerProps {
  period: PeriodRequest;
  onChange(change: Partial<PeriodRequest>): void;
}

export function PeriodPicker({ period, onChange }: PeriodPickerProps): ReactNode {
  const { since, until, timeZone } = period;
  const presets = PRESETS.map(([label, unit, back]) => ({
    value: label,
    label,
    dates: datesOf(unit, back, timeZone),
  }));
  const preset = presets.find(({ dates }) => dates.since === since && dates.until === until);
  const zones = unique([timeZone, 'UTC', ...Intl.supportedValuesOf('timeZone')]);
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Picker
        label="Period"
        options={presets}
        chosen={preset ? [preset.value] : []}
        onPick={(picked) => onChange(presets.find(({ value }) => value === picked)?.dates ?? {})}
      >
        <Button>
          <CalendarRange /> {preset?.label ?? 'Period'}
        </Button>
      </Picker>
      <DayInput label="First day" value={since} onChange={(day) => onChange({ since: day })} />
      <span className="text-muted">to</span>
      <DayInput label="Last day" value={until ?? ''} onChange={(day) => onChange({ until: day })} />
      <Picker
        label="Time zone"
        options={zones.map((zone) => ({ value: zone, label: zone }))}
        chosen={[timeZone]}
        onPick={(zone) => onChange({ timeZone: zone })}
      >
        <Button look="ghost" title="The time zone in which days begin and end">
          <Globe /> {timeZone}
        </Button>
      </Picker>
    </div>
  );
}

function DayInput({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange(day: string): void;
}): ReactNode {
  return (
    <input
      type="date"
      aria-label={label}
      max="9999-12-31"
      className="h-7 rounded-md border border-line-strong bg-surface px-2"
      value={value.slice(0, 10)}
      // A date that is half typed is empty.
      onChange={({ target }) => target.value && onChange(target.value)}
    />
  );
}

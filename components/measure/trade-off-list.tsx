import { type ReactNode, useId } from 'react';
import { Chip } from '@/components/shared/ui/chip';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { capitalize } from '@/engine/base/prose';
import type { Mitigation } from '@/engine/risk/mitigate';
import { changesOf, describeSuppression, describeTradeOff } from '@/engine/risk/wording';

interface TradeOffListProps {
  mitigation: Mitigation;
  index: number;
  onPick(index: number): void;
}

export function TradeOffList({ mitigation, ...picking }: TradeOffListProps): ReactNode {
  const choices = mitigation.tradeOffs.map((tradeOff) => ({
    gain: describeTradeOff(tradeOff, mitigation),
    removal: describeSuppression(tradeOff, mitigation),
    changes: changesOf(tradeOff, mitigation),
  }));
  return (
    <ChoiceList
      legend="Each option brings the verdict to Clear. It shows the size of the smallest group before and after, and how much information the ticked columns keep."
      choices={choices}
      {...picking}
    />
  );
}

interface ChoiceListProps extends Omit<TradeOffListProps, 'mitigation'> {
  legend: string;
  choices: { gain: string; removal: string; changes: { columns: string; step: string }[] }[];
}

export function ChoiceList({ legend, choices, index, onPick }: ChoiceListProps): ReactNode {
  const name = useId();
  return (
    <fieldset className="min-w-0 break-inside-avoid">
      <legend className="mb-2 text-muted">{legend}</legend>
      <div className={BOX_CLASS}>
        {choices.map(({ gain, removal, changes }, at) => (
          <label
            key={at}
            className="flex cursor-pointer items-center gap-3 max-md:flex-wrap px-3 py-2.5 hover:bg-hover has-checked:bg-accent-soft"
          >
            <input
              type="radio"
              name={name}
              className="shrink-0"
              checked={at === index}
              onChange={() => onPick(at)}
            />
            <span className="w-52 shrink-0">
              <span className="flex items-center gap-2 font-semibold tabular-nums">
                {gain}
                {at === 0 && <Chip tone="good">Best</Chip>}
              </span>
              <span className="text-muted text-xs">{capitalize(removal)}</span>
            </span>
            <span className="flex min-w-0 flex-1 flex-wrap max-md:basis-full gap-1.5">
              {changes.length === 0 && <span className="text-muted">No column changes.</span>}
              {changes.map(({ columns, step }) => (
                <span key={columns} className="max-w-full rounded border bg-surface px-1.5 py-0.5 text-xs">
                  <span className="font-medium">{columns}:</span> <span className="text-muted">{step}</span>
                </span>
              ))}
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

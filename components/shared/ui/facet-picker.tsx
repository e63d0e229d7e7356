import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber, truncate } from '@/engine/base/prose';
import { Button } from './button';
import { Picker } from './picker';

interface FacetPickerProps {
  label: string;
  counts: readonly { value: string; count: number }[];
  chosen: readonly string[];
  nameOf?(value: string): string;
  onToggle(value: string): void;
}

/** One filter of a list, with a count for each value. A chosen value stays on offer when nothing has it. */
export function FacetPicker({
  label,
  counts,
  chosen,
  nameOf = String,
  onToggle,
}: FacetPickerProps): ReactNode {
  const emptied = chosen.filter((value) => !counts.some((one) => one.value === value));
  const options = [...counts, ...emptied.map((value) => ({ value, count: 0 }))].map((one) => ({
    value: one.value,
    label: nameOf(one.value),
    note: formatNumber(one.count),
  }));
  const summary = chosen.length > 0 ? `: ${truncate(chosen.map(nameOf).join(', '), 24)}` : '';
  return (
    <Picker isMultiple label={label} options={options} chosen={chosen} onPick={onToggle}>
      <Button look="ghost" className={clsx('px-2!', summary && 'bg-accent-soft text-accent!')}>
        {label + summary}
        <ChevronDown className="size-3" />
      </Button>
    </Picker>
  );
}

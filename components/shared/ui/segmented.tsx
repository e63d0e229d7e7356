import clsx from 'clsx';
import type { ReactNode } from 'react';

interface SegmentedProps<Value> {
  label: string;
  options: readonly { value: Value; label: ReactNode }[];
  value: Value;
  onChange(value: Value): void;
}

export function Segmented<Value>({ label, options, value, onChange }: SegmentedProps<Value>): ReactNode {
  return (
    <fieldset
      aria-label={label}
      className="inline-flex min-h-7 max-w-full shrink-0 flex-wrap rounded-md bg-hover p-0.5"
    >
      {options.map((option) => (
        <button
          key={String(option.value)}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className={clsx(
            'flex h-6 items-center gap-1.5 whitespace-nowrap rounded px-2.5 font-medium',
            option.value === value ? 'bg-surface shadow-sm ring-1 ring-line' : 'text-muted hover:text-ink',
          )}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}

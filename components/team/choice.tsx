import type { ComponentProps, ReactNode } from 'react';
import { BOX_CLASS } from '@/components/shared/ui/section';

/** A radio button or a checkbox, with a line on what it means. */
export function Choice({
  label,
  meaning,
  ...input
}: ComponentProps<'input'> & { label: string; meaning: string }): ReactNode {
  return (
    <label className="flex items-center gap-3 px-3 py-2 has-checked:bg-accent-soft">
      <input {...input} />
      <span className="grid">
        <span className="font-medium">{label}</span>
        <span className="text-muted text-xs">{meaning}</span>
      </span>
    </label>
  );
}

export function Choices({ legend, children }: { legend: string; children: ReactNode }): ReactNode {
  return (
    <fieldset>
      <legend className="mb-1 font-medium">{legend}</legend>
      <div className={BOX_CLASS}>{children}</div>
    </fieldset>
  );
}

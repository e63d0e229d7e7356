import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Chip } from '@/components/shared/ui/chip';

export const CHIP_BUTTON_CLASS =
  'grid size-6 shrink-0 place-items-center text-muted -outline-offset-2 hover:text-ink';

/** A field whose value is a row of chips. */
export function ChipField(props: { label: string; hint?: string; children: ReactNode }): ReactNode {
  const { label, hint, children } = props;
  return (
    <fieldset className="min-w-0 space-y-1">
      <legend className="font-medium">{label}</legend>
      <div className="flex min-h-8 flex-wrap items-center gap-1 rounded-md border border-line-strong bg-surface p-1">
        {children}
      </div>
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </fieldset>
  );
}

export function RemovableChip(props: { text: string; onRemove(): void; children?: ReactNode }): ReactNode {
  const { text, onRemove, children } = props;
  return (
    <Chip className="h-6 gap-0! pr-0 text-ink!">
      <span className="truncate pr-1">{text}</span>
      {children}
      <button type="button" aria-label={`Remove ${text}`} className={CHIP_BUTTON_CLASS} onClick={onRemove}>
        <X className="size-3" />
      </button>
    </Chip>
  );
}

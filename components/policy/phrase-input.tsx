import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Chip } from '@/components/shared/ui/chip';
import { unique } from '@/engine/base/collections';

interface PhraseInputProps {
  id?: string;
  label: string;
  value: readonly string[];
  onChange(value: string[]): void;
}

/** A list of phrases. Enter, or leaving the field, adds what was typed. */
export function PhraseInput({ id, label, value, onChange }: PhraseInputProps): ReactNode {
  const [typed, setTyped] = useState('');
  const add = (): void => {
    if (typed.trim() !== '') onChange(unique([...value, typed.trim()]));
    setTyped('');
  };
  return (
    <div className="flex min-h-8 min-w-0 flex-wrap items-center gap-1 rounded-md border border-line-strong bg-surface p-1 outline-accent has-[input:focus-visible]:outline-2">
      {value.map((phrase) => (
        <Chip key={phrase} className="h-6 pr-0 text-ink!">
          <span className="truncate">{phrase}</span>
          <button
            type="button"
            aria-label={`Remove ${phrase}`}
            className="grid size-6 shrink-0 place-items-center text-muted -outline-offset-2 hover:text-ink"
            onClick={() => onChange(value.filter((other) => other !== phrase))}
          >
            <X className="size-3" />
          </button>
        </Chip>
      ))}
      <input
        id={id}
        aria-label={label}
        placeholder="Add…"
        maxLength={200}
        className="h-6 w-16 flex-1 px-1.5 outline-none"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={add}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          // Inside a form, Enter would submit it.
          event.preventDefault();
          add();
        }}
      />
    </div>
  );
}

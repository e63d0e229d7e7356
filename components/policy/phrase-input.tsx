import { type ReactNode, useState } from 'react';
import { unique } from '@/engine/base/collections';
import { RemovableChip } from './chip-field';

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
        <RemovableChip
          key={phrase}
          text={phrase}
          onRemove={() => onChange(value.filter((other) => other !== phrase))}
        />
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

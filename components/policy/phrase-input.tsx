import { type ReactNode, useState } from 'react';
import { unique } from '@/engine/base/collections';
import { RemovableChip } from './chip-field';
import { splitPhrases } from './split-phrases';

interface PhraseInputProps {
  id?: string;
  label: string;
  value: readonly string[];
  onChange(value: string[]): void;
}

/** A list of phrases. Enter, or leaving the field, adds what was typed. */
export function PhraseInput({ id, label, value, onChange }: PhraseInputProps): ReactNode {
  const [typed, setTyped] = useState('');
  const add = (text = typed): void => {
    const phrases = splitPhrases(text);
    if (phrases.length > 0) onChange(unique([...value, ...phrases]));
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
        className="h-6 w-16 flex-1 px-1.5 outline-none"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => add()}
        onPaste={(event) => {
          const pasted = event.clipboardData.getData('text');
          if (!pasted.includes('\n')) return;
          // The field would join the lines of a column from a spreadsheet with spaces.
          event.preventDefault();
          add(`${typed}\n${pasted}`);
        }}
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

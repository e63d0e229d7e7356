import { type KeyboardEvent, type ReactNode, type RefObject, useId, useState } from 'react';
import { flushSync } from 'react-dom';
import { OPTION_CLASS } from '@/components/shared/ui/picker';
import { Avatar } from '@/components/team/avatar';
import { handlesOf, MAX_COMMENT_LENGTH, type Mentionable, openMentionIn } from '@/engine/base/mentions';

const MAX_OFFERED = 6;

interface MentionInputProps {
  ref: RefObject<HTMLTextAreaElement | null>;
  value: string;
  people: readonly Mentionable[];
  onChange(value: string): void;
  onSubmit(): void;
}

function startsLike({ name, email }: Mentionable, typed: string): boolean {
  return ` ${name}`.toLowerCase().includes(` ${typed}`) || email.startsWith(typed);
}

/** A text box that offers people after an @. The focus stays in it, as in a combobox. */
export function MentionInput({ ref, value, people, onChange, onSubmit }: MentionInputProps): ReactNode {
  const listId = useId();
  // Null while the list is put away: until the next key, or while the box has no focus.
  const [caret, setCaret] = useState<number | null>(null);
  const [position, setPosition] = useState(0);
  const open = caret === null ? null : openMentionIn(value.slice(0, caret));
  const offered = open
    ? people.filter((person) => startsLike(person, open.typed.toLowerCase())).slice(0, MAX_OFFERED)
    : [];
  const current = offered[position];

  const choose = (person: Mentionable): void => {
    if (!open || caret === null) return;
    const before = `${value.slice(0, open.start)}@${handlesOf(people).get(person)} `;
    flushSync(() => {
      onChange(before + value.slice(caret));
      setCaret(null);
    });
    ref.current?.setSelectionRange(before.length, before.length);
  };

  const actionOf = ({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): (() => void) | undefined => {
    if (key === 'Enter' && (ctrlKey || metaKey)) return onSubmit;
    if (key === 'Escape') return current ? () => setCaret(null) : () => ref.current?.blur();
    if (!current || shiftKey) return undefined;
    if (key === 'Enter' || key === 'Tab') return () => choose(current);
    const step = { ArrowDown: 1, ArrowUp: offered.length - 1 }[key];
    return step === undefined ? undefined : () => setPosition((position + step) % offered.length);
  };

  return (
    <div className="relative">
      <textarea
        ref={ref}
        aria-label="Comment"
        aria-autocomplete="list"
        aria-controls={current && listId}
        aria-activedescendant={current && `${listId}-${position}`}
        placeholder="Write a comment. Type @ to mention somebody."
        maxLength={MAX_COMMENT_LENGTH}
        className="field-sizing-content block max-h-72 min-h-16 w-full rounded-md border border-line-strong bg-surface px-2.5 py-1.5"
        value={value}
        onChange={({ target }) => {
          onChange(target.value);
          setCaret(target.selectionStart);
          setPosition(0);
        }}
        onSelect={({ currentTarget }) => currentTarget.selectionStart !== caret && setCaret(null)}
        onBlur={() => setCaret(null)}
        onKeyDown={(event) => {
          const action = event.nativeEvent.isComposing ? undefined : actionOf(event);
          if (action) event.preventDefault();
          action?.();
        }}
      />
      {current && (
        <div
          id={listId}
          role="listbox"
          aria-label="People to mention"
          ref={(list) => list?.scrollIntoView({ block: 'nearest' })}
          className="absolute inset-x-0 z-10 mt-1 max-w-sm rounded-lg border bg-surface p-1 shadow-xl"
        >
          {offered.map((person, index) => (
            <div
              key={person.id}
              id={`${listId}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={person === current}
              data-selected={person === current}
              className={OPTION_CLASS}
              onMouseMove={() => setPosition(index)}
              onMouseDown={(event) => {
                event.preventDefault();
                choose(person);
              }}
            >
              <Avatar name={person.name} />
              <span className="truncate">{person.name}</span>
              <span className="ml-auto truncate text-muted text-xs">{person.email}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

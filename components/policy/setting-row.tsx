import { type ReactNode, useId } from 'react';
import { INPUT_CLASS } from '@/components/shared/ui/field';
import { FIX_TITLES, type FixKind } from '@/engine/findings/fix';
import type { PolicyField } from '@/engine/policy/policy-form';
import { PhraseInput } from './phrase-input';

interface SettingProps {
  field: PolicyField;
  value: unknown;
  onChange(value: unknown): void;
}

export function SettingRow(props: SettingProps): ReactNode {
  const id = useId();
  const { title, description, kind } = props.field;
  return (
    <div className="grid grid-cols-1 items-start gap-x-6 gap-y-2 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)] px-4 py-3">
      <div>
        <label htmlFor={kind === 'choices' ? undefined : id} className="font-medium">
          {title}
        </label>
        <p className="text-muted text-xs leading-4.5">{description}</p>
      </div>
      <Control id={id} {...props} />
    </div>
  );
}

function Control({
  id,
  field: { kind, title, choices },
  value,
  onChange,
}: SettingProps & { id: string }): ReactNode {
  const list = Array.isArray(value) ? value.map(String) : [];
  switch (kind) {
    case 'phrases':
      return <PhraseInput id={id} label={title} value={list} onChange={onChange} />;
    case 'choices':
      return (
        <fieldset aria-label={title} className="space-y-1">
          {choices.map((choice) => (
            <label key={choice} className="flex items-center gap-2.5">
              <input
                type="checkbox"
                checked={list.includes(choice)}
                onChange={({ target }) =>
                  onChange(choices.filter((one) => (one === choice ? target.checked : list.includes(one))))
                }
              />
              {FIX_TITLES[choice as FixKind] ?? choice}
            </label>
          ))}
        </fieldset>
      );
    case 'boolean':
      return (
        <input
          id={id}
          type="checkbox"
          className="mt-1 justify-self-start"
          checked={value === true}
          onChange={({ target }) => onChange(target.checked)}
        />
      );
    case 'number':
      return (
        <input
          id={id}
          type="number"
          step="any"
          className={`${INPUT_CLASS} max-w-28`}
          value={String(value)}
          // An empty field stays text, which the policy refuses, rather than becoming zero.
          onChange={({ target }) => onChange(target.value === '' ? '' : target.valueAsNumber)}
        />
      );
    case 'text':
      return (
        <input
          id={id}
          className={INPUT_CLASS}
          value={String(value ?? '')}
          onChange={({ target }) => onChange(target.value)}
        />
      );
  }
}

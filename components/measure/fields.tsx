import { type ReactNode, useState } from 'react';
import { Field, INPUT_CLASS, Labelled } from '@/components/shared/ui/field';

interface NumberFieldProps {
  label: string;
  hint?: string;
  value: number;
  min: number;
  max: number;
  step?: 'any';
  onChange(value: number): void;
}

/** Passes on only valid numbers, and goes back to the last one when it loses focus. */
export function NumberField({ value, onChange, hint, ...field }: NumberFieldProps): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  const isValid = (text: string): boolean =>
    text !== '' &&
    Number(text) >= field.min &&
    Number(text) <= field.max &&
    (!!field.step || /^\d+$/.test(text));
  const isWrong = draft !== null && !isValid(draft);
  return (
    <Field
      {...field}
      type="number"
      value={draft ?? value}
      aria-invalid={isWrong}
      hint={isWrong ? `From ${field.min} to ${field.max}. Still using ${value}.` : hint}
      onBlur={() => setDraft(null)}
      onChange={(text) => {
        setDraft(text);
        if (isValid(text)) onChange(Number(text));
      }}
    />
  );
}

interface ChoiceProps {
  value: number | undefined;
  /** What choosing nothing is called. */
  none: string;
  /** A choice's value is its index. */
  options: readonly string[];
  onChange(value: number | undefined): void;
}

export function Choice({
  value,
  none,
  options,
  onChange,
  ...select
}: ChoiceProps & { id?: string; 'aria-label'?: string; 'aria-describedby'?: string }): ReactNode {
  return (
    <select
      {...select}
      className={INPUT_CLASS}
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value === '' ? undefined : Number(target.value))}
    >
      <option value="">{none}</option>
      {options.map((option, index) => (
        <option key={option} value={index}>
          {option}
        </option>
      ))}
    </select>
  );
}

export function ChoiceField({
  label,
  hint,
  ...choice
}: ChoiceProps & { label: string; hint?: string }): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(controlProps) => <Choice {...choice} {...controlProps} />}
    </Labelled>
  );
}

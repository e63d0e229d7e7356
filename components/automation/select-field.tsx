import type { ReactNode } from 'react';
import { INPUT_CLASS, Labelled } from '@/components/shared/ui/field';

interface SelectFieldProps<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange(value: Value): void;
}

export function Options({ options }: { options: Record<string, string> }): ReactNode {
  return Object.entries(options).map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));
}

export function SelectField<Value extends string>({
  label,
  options,
  value,
  onChange,
}: SelectFieldProps<Value>): ReactNode {
  return (
    <Labelled label={label}>
      {(ties) => (
        <select
          {...ties}
          className={INPUT_CLASS}
          value={value}
          onChange={({ target }) => onChange(target.value as Value)}
        >
          <Options options={options} />
        </select>
      )}
    </Labelled>
  );
}

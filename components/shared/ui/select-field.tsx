import type { ReactNode } from 'react';
import { INPUT_CLASS, Labelled } from './field';

interface SelectFieldProps<Value extends string> {
  label: string;
  hint?: string;
  value: Value;
  onChange(value: NoInfer<Value>): void;
  children: ReactNode;
}

export function SelectField<Value extends string>(props: SelectFieldProps<Value>): ReactNode {
  const { label, hint, onChange, ...select } = props;
  return (
    <Labelled label={label} hint={hint}>
      {(controlProps) => (
        <select
          {...controlProps}
          {...select}
          className={INPUT_CLASS}
          onChange={({ target }) => onChange(target.value as Value)}
        />
      )}
    </Labelled>
  );
}

export function Options({ options }: { options: Record<string, string> }): ReactNode {
  return Object.entries(options).map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));
}

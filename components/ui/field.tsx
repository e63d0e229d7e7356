import { type ComponentProps, type ReactNode, useId } from 'react';

export const INPUT_CLASS = 'h-8 w-full rounded-md border border-line-strong bg-surface px-2.5';

interface FieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  hint?: string;
  onChange(value: string): void;
}

export function Field({ label, hint, onChange, ...input }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="space-y-1">
      <label htmlFor={id} className="block font-medium">
        {label}
      </label>
      <input
        id={id}
        aria-describedby={hint && `${id}-hint`}
        className={INPUT_CLASS}
        onChange={(event) => onChange(event.target.value)}
        {...input}
      />
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

/** A note for the audit trail, which one click does not wait for. */
export function ReasonInput({
  label,
  value,
  onChange,
}: Pick<FieldProps, 'label' | 'value' | 'onChange'>): ReactNode {
  return (
    <input
      aria-label={label}
      placeholder={`${label}, for the audit trail (optional)`}
      maxLength={2000}
      className={`${INPUT_CLASS} max-w-xl`}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

import { type ComponentProps, type ReactNode, useId } from 'react';

export const INPUT_CLASS = 'h-8 w-full rounded-md border border-line-strong bg-surface px-2.5';

interface FieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  hint?: string;
  onChange(value: string): void;
}

interface LabelledProps extends Pick<FieldProps, 'label' | 'hint'> {
  /** Gets the attributes that tie a control to its label and hint. */
  children(controlProps: { id: string; 'aria-describedby': string | undefined }): ReactNode;
}

export function Labelled({ label, hint, children }: LabelledProps): ReactNode {
  const id = useId();
  return (
    <div className="space-y-1">
      <label htmlFor={id} className="block font-medium">
        {label}
      </label>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Field({ label, hint, onChange, ...input }: FieldProps): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(controlProps) => (
        <input
          {...controlProps}
          className={INPUT_CLASS}
          onChange={(event) => onChange(event.target.value)}
          {...input}
        />
      )}
    </Labelled>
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

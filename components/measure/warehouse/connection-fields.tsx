import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Field, INPUT_CLASS, Labelled } from '@/components/shared/ui/field';
import { Options, SelectField } from '@/components/shared/ui/select-field';
import type { FormField } from '@/server/warehouse/adapters/form';
import type { TableState } from '@/server/warehouse/measure-table';

export interface ConnectionDraft {
  signIn: string | null;
  values: Record<string, string>;
  /** Null unless it is typed whole, in place of the fields. */
  address: string | null;
}

interface ConnectionFieldsProps {
  form: NonNullable<TableState['form']>;
  draft: ConnectionDraft;
  onChange(draft: ConnectionDraft): void;
}

export function ConnectionFields({ form, draft, onChange }: ConnectionFieldsProps): ReactNode {
  const { signIn, values, address } = draft;
  const chosen = form.signIns.find(({ name }) => name === signIn);
  const inputsOf = (fields: readonly FormField[]): ReactNode =>
    fields.map((field) => (
      <div key={field.name} className={clsx((field.hint || field.isLong) && 'col-span-full')}>
        <FormInput
          field={field}
          value={values[field.name] ?? ''}
          onChange={(value) => onChange({ ...draft, values: { ...values, [field.name]: value } })}
        />
      </div>
    ));

  return (
    <>
      {address === null ? (
        <>
          <div className="grid gap-3 sm:grid-cols-2">{inputsOf(form.fields)}</div>
          {chosen && form.signIns.length > 1 && (
            <SelectField
              label="Sign in with"
              hint={chosen.hint}
              value={chosen.name}
              onChange={(name) => onChange({ ...draft, signIn: name })}
            >
              <Options options={Object.fromEntries(form.signIns.map(({ name, label }) => [name, label]))} />
            </SelectField>
          )}
          <div className="grid gap-3 empty:hidden sm:grid-cols-2">{inputsOf(chosen?.fields ?? [])}</div>
        </>
      ) : (
        <FormInput
          field={{ name: 'address', label: 'Address', hint: form.example, isSecret: true }}
          value={address}
          onChange={(typed) => onChange({ ...draft, address: typed })}
        />
      )}
      {chosen && (
        <Button
          look="ghost"
          className="-ml-2"
          onClick={() => onChange({ ...draft, address: address === null ? '' : null })}
        >
          {address === null ? 'Paste an address instead' : 'Fill in the fields instead'}
        </Button>
      )}
    </>
  );
}

interface FormInputProps {
  field: FormField;
  value: string;
  onChange(value: string): void;
}

function FormInput({ field, value, onChange }: FormInputProps): ReactNode {
  const { hint, placeholder, choices, isOptional, isSecret, isLong } = field;
  const label = isOptional && !choices ? `${field.label} (optional)` : field.label;
  if (choices)
    return (
      <SelectField {...{ label, hint, onChange }} value={value || (choices[0]?.value ?? '')}>
        <Options options={Object.fromEntries(choices.map((choice) => [choice.value, choice.label]))} />
      </SelectField>
    );
  // A spell checker may send what it checks elsewhere.
  const control = { value, placeholder, required: !isOptional, spellCheck: false };
  if (isLong)
    return (
      <Labelled label={label} hint={hint}>
        {(controlProps) => (
          <textarea
            {...controlProps}
            {...control}
            rows={4}
            autoComplete="off"
            className={clsx(
              INPUT_CLASS,
              'block h-auto py-1.5 font-mono text-xs',
              isSecret && '[-webkit-text-security:disc]',
            )}
            onChange={({ target }) => onChange(target.value)}
          />
        )}
      </Labelled>
    );
  // Otherwise a browser fills in the password of the console itself.
  const masking = isSecret ? { type: 'password', autoComplete: 'new-password' } : { autoComplete: 'off' };
  return <Field {...{ label, hint, onChange }} {...control} {...masking} />;
}

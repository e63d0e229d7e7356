import type { ReactNode } from 'react';
import { Field } from '@/components/shared/ui/field';
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from '@/engine/base/passwords';

export function NewPasswordField(props: {
  label: string;
  value: string;
  onChange(value: string): void;
}): ReactNode {
  return (
    <Field
      required
      type="password"
      autoComplete="new-password"
      minLength={MIN_PASSWORD_LENGTH}
      hint={`From ${MIN_PASSWORD_LENGTH} to ${MAX_PASSWORD_LENGTH} characters.`}
      {...props}
    />
  );
}

import type { ReactNode } from 'react';
import { Field } from '@/components/shared/ui/field';
import { LONGEST_PASSWORD, SHORTEST_PASSWORD } from '@/engine/base/passwords';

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
      minLength={SHORTEST_PASSWORD}
      hint={`From ${SHORTEST_PASSWORD} to ${LONGEST_PASSWORD} characters.`}
      {...props}
    />
  );
}

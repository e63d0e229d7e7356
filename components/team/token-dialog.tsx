import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Segmented } from '@/components/shared/ui/segmented';
import { useRefusal } from '@/components/shared/use-session';
import { SCOPES, type Scope } from '@/engine/base/permissions';
import { Choice, Choices } from './choice';
import { SCOPE_DESCRIPTIONS } from './descriptions';
import { OneTimeSecret } from './one-time-secret';

const LIFETIMES = [
  { value: 30, label: 'In 30 days' },
  { value: 90, label: 'In 90 days' },
  { value: 365, label: 'In a year' },
  { value: null, label: 'Never' },
];

export function TokenDialog({ onClose }: { onClose(): void }): ReactNode {
  const [name, setName] = useState('');
  const [scopes, setScopes] = useState<Scope[]>(['policy']);
  const [days, setDays] = useState<number | null>(90);
  const create = useMutation(useTRPC().tokens.create.mutationOptions(INLINE_ERROR));
  const toggle = (scope: Scope): void =>
    setScopes(SCOPES.filter((other) => scopes.includes(other) !== (other === scope)));
  if (create.data) {
    return (
      <OneTimeSecret
        noun="token"
        title={`Your token "${name}"`}
        description="The command line reads it from LINEAMENT_TOKEN."
        secret={create.data}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
      title="New API token"
      description="It sees the catalogs that you see, can never do more than your role allows, and never approves a write."
      onClose={onClose}
      onSubmit={() => create.mutate({ name, scopes, days })}
      error={create.error}
      submitLabel="Make the token"
      isDisabled={create.isPending}
    >
      <Field required label="Name" hint="The audit trail shows it." value={name} onChange={setName} />
      <Choices legend="Scopes">
        {SCOPES.map((scope) => (
          <ScopeChoice
            key={scope}
            scope={scope}
            isChosen={scopes.includes(scope)}
            onToggle={() => toggle(scope)}
          />
        ))}
      </Choices>
      <div className="space-y-1">
        <p className="font-medium">Expires</p>
        <Segmented label="Expires" options={LIFETIMES} value={days} onChange={setDays} />
      </div>
    </FormDialog>
  );
}

function ScopeChoice({
  scope,
  isChosen,
  onToggle,
}: {
  scope: Scope;
  isChosen: boolean;
  onToggle(): void;
}): ReactNode {
  const refusal = useRefusal(scope);
  return (
    <Choice
      type="checkbox"
      label={scope}
      meaning={refusal ?? SCOPE_DESCRIPTIONS[scope]}
      disabled={refusal !== null}
      checked={isChosen}
      onChange={onToggle}
    />
  );
}

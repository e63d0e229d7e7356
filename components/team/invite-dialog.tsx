import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { useSession } from '@/components/shared/use-session';
import { ROLES, type Role } from '@/engine/base/permissions';
import { capitalize } from '@/engine/base/prose';
import { Choice, Choices } from './choice';
import { ROLE_DESCRIPTIONS } from './descriptions';
import { LinkDialog } from './one-time-secret';

export function InviteDialog({ onClose }: { onClose(): void }): ReactNode {
  const { provider } = useSession();
  const [email, setEmail] = useState('');
  const [role, setRole] = useState<Role>('viewer');
  const trpc = useTRPC();
  const hasMailServer = useQuery(trpc.mail.preferences.queryOptions()).data?.hasMailServer;
  const invite = useMutation(trpc.team.invite.mutationOptions(INLINE_ERROR));
  if (invite.data) return <LinkDialog link={invite.data} email={email} onClose={onClose} />;
  return (
    <FormDialog
      title="Invite somebody"
      description={
        hasMailServer
          ? 'A one-time link is queued for email, and shown to you too.'
          : 'You get a one-time link to pass on. To have such links emailed, set up a mail server on the Email page.'
      }
      onClose={onClose}
      onSubmit={() => invite.mutate({ email, role })}
      error={invite.error}
      submitLabel={hasMailServer ? 'Send the invitation' : 'Make the link'}
      isDisabled={invite.isPending}
    >
      <Field
        required
        label="Email"
        type="email"
        hint={provider ? `With this address they can also join through ${provider}.` : undefined}
        value={email}
        onChange={setEmail}
      />
      <Choices legend="Role">
        {ROLES.map((option) => (
          <Choice
            key={option}
            type="radio"
            name="role"
            label={capitalize(option)}
            meaning={ROLE_DESCRIPTIONS[option]}
            checked={option === role}
            onChange={() => setRole(option)}
          />
        ))}
      </Choices>
    </FormDialog>
  );
}

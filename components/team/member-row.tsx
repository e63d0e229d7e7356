import { useMutation } from '@tanstack/react-query';
import { ChevronDown, LockKeyhole, UserMinus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { Button, IconButton } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Picker } from '@/components/shared/ui/picker';
import { useMay, useSession } from '@/components/shared/use-session';
import { ROLES, type Role } from '@/engine/base/permissions';
import { capitalize } from '@/engine/base/prose';
import type { Member } from '@/server/auth/members';
import { Avatar } from './avatar';
import { LinkDialog } from './one-time-secret';

export function MemberRow({ member }: { member: Member }): ReactNode {
  const { person, provider } = useSession();
  const isAdmin = useMay('administer');
  const signInMethods = [member.hasPassword && 'Password', member.usesOidc && capitalize(provider ?? 'OIDC')];
  return (
    <li className="flex items-center gap-3 px-3 py-2">
      <Avatar name={member.name} />
      <div className="grid min-w-0 flex-1">
        <p className="flex min-w-0 items-center gap-2 font-medium">
          <span className="truncate">{member.name}</span> {member.id === person?.id && <Chip>You</Chip>}
        </p>
        <p className="truncate text-muted text-xs">{member.email}</p>
      </div>
      <p className="text-muted text-xs">{signInMethods.filter(Boolean).join(' · ')}</p>
      {isAdmin ? <MemberControls member={member} /> : <p className="w-20">{capitalize(member.role)}</p>}
    </li>
  );
}

function MemberControls({ member: { id, name, email, role } }: { member: Member }): ReactNode {
  const { team } = useTRPC();
  const [isRemoving, setIsRemoving] = useState(false);
  const setRole = useMutation(team.setRole.mutationOptions());
  const newPassword = useMutation(team.resetPassword.mutationOptions());
  const remove = useMutation(team.remove.mutationOptions(INLINE_ERROR));
  return (
    <div className="flex gap-1">
      <Picker
        label="Role"
        options={ROLES.map((value) => ({ value, label: capitalize(value) }))}
        chosen={[role]}
        onPick={(value) => setRole.mutate({ id, role: value as Role })}
      >
        <Button aria-label={`Role of ${name}: ${role}`} className="mr-1 w-26 justify-between!">
          {capitalize(role)} <ChevronDown className="size-3" />
        </Button>
      </Picker>
      <IconButton label={`Make a password link for ${name}`} onClick={() => newPassword.mutate({ id })}>
        <LockKeyhole />
      </IconButton>
      <IconButton label={`Remove ${name}`} onClick={() => setIsRemoving(true)}>
        <UserMinus />
      </IconButton>
      {newPassword.data && <LinkDialog link={newPassword.data} email={email} onClose={newPassword.reset} />}
      {isRemoving && (
        <FormDialog
          title={`Remove ${name}?`}
          description="Their sessions, API tokens, email and unused links end at once. Their findings are routed to others, or become unassigned. The audit trail keeps what they did."
          onClose={() => setIsRemoving(false)}
          onSubmit={() => remove.mutate({ id })}
          error={remove.error}
          submitLabel="Remove"
          isDangerous
          isDisabled={remove.isPending}
        />
      )}
    </div>
  );
}

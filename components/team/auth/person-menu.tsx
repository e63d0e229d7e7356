import { useMutation, useQuery } from '@tanstack/react-query';
import { LockKeyhole, LogOut } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { SIGN_IN_ROUTE } from '@/components/shared/routes';
import { Button } from '@/components/shared/ui/button';
import { Avatar } from '@/components/team/avatar';
import { ROLE_DESCRIPTIONS } from '@/components/team/descriptions';
import { capitalize } from '@/engine/base/prose';
import type { Person } from '@/server/auth/gate';
import { postAuth } from './auth-request';
import { PasswordDialog } from './password-dialog';

const ITEM_CLASS = 'w-full justify-start';

export function PersonMenu({ person: { id, name, email, role } }: { person: Person }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const [isChanging, setIsChanging] = useState(false);
  const members = useQuery(useTRPC().team.members.queryOptions(undefined, { enabled: isOpen })).data;
  const signOut = useMutation({
    mutationFn: async () => {
      await postAuth('sign-out');
      location.assign(SIGN_IN_ROUTE);
      // Settling would refetch every query of the page that is being left.
      await new Promise(() => {});
    },
  });
  return (
    <Popover.Root open={isOpen} onOpenChange={setIsOpen}>
      <Popover.Trigger className="flex min-w-0 flex-1 items-center gap-2 rounded-md px-1 py-1 text-left hover:bg-hover">
        <Avatar name={name} />
        <span className="grid min-w-0">
          <span className="truncate font-medium">{name}</span>
          <span className="text-muted text-xs">{capitalize(role)}</span>
        </span>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Your account"
          side="top"
          align="start"
          sideOffset={4}
          className="z-30 w-64 rounded-lg border bg-surface p-1 shadow-xl"
        >
          <div className="mb-1 border-b px-2.5 py-2">
            <p className="wrap-anywhere font-medium">{email}</p>
            <p className="text-muted text-xs">{ROLE_DESCRIPTIONS[role]}</p>
          </div>
          {members?.find((member) => member.id === id)?.hasPassword && (
            <Button look="ghost" className={ITEM_CLASS} onClick={() => setIsChanging(true)}>
              <LockKeyhole /> Change password
            </Button>
          )}
          <Button
            look="ghost"
            className={ITEM_CLASS}
            disabled={signOut.isPending}
            onClick={() => signOut.mutate()}
          >
            <LogOut /> Sign out
          </Button>
        </Popover.Content>
      </Popover.Portal>
      {isChanging && <PasswordDialog onClose={() => setIsChanging(false)} />}
    </Popover.Root>
  );
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { Segmented } from '@/components/shared/ui/segmented';
import { capitalize, count, listOf } from '@/engine/base/prose';
import type { Member } from '@/server/auth/members';
import type { CatalogDialogProps } from './settings-dialog';

const AUDIENCES = [
  { value: 'team', label: 'The whole team' },
  { value: 'members', label: 'Chosen members' },
];
/** A shorter list is read at a glance. */
const SEARCHED_FROM = 8;

export function AccessDialog({ catalog, onClose }: CatalogDialogProps): ReactNode {
  const trpc = useTRPC();
  const catalogId = catalog.id;
  const team = useQuery(trpc.team.members.queryOptions());
  // Never from the cache: saving an old list would give access back.
  const stored = useQuery(trpc.catalogs.access.queryOptions({ catalogId }, { gcTime: 0 }));
  const save = useMutation(trpc.catalogs.setAccess.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }));
  const [audience, setAudience] = useState<string | null>(null);
  const [ticked, setTicked] = useState<string[] | null>(null);

  const before = stored.data?.memberIds;
  const isLimited = audience ? audience === 'members' : Boolean(before);
  const chosen = ticked ?? before ?? [];
  const people = before === undefined ? undefined : team.data;
  const losing = (people ?? []).filter(
    ({ id, role }) => isLimited && role !== 'admin' && !chosen.includes(id) && (before?.includes(id) ?? true),
  );
  return (
    <FormDialog
      title={`Who sees ${catalog.name}`}
      description="To anybody who is left out, and to their API tokens, the catalog looks as if it did not exist."
      onClose={onClose}
      onSubmit={() => save.mutate({ catalogId, memberIds: isLimited ? chosen : null })}
      error={save.error ?? stored.error ?? team.error}
      submitLabel="Save"
      isDisabled={!people || save.isPending}
    >
      {people && (
        <Segmented
          label="Who sees it"
          options={AUDIENCES}
          value={isLimited ? 'members' : 'team'}
          onChange={setAudience}
        />
      )}
      {people && isLimited && <MemberList people={people} chosen={chosen} onChange={setTicked} />}
      <p aria-live="polite" className="text-muted">
        {people && describeEffect(isLimited, losing)}
      </p>
    </FormDialog>
  );
}

function describeEffect(isLimited: boolean, losing: Member[]): string {
  if (!isLimited) return 'Everybody on the team sees it, and so will anybody who joins.';
  const destinations = 'What the catalog sends to Slack, webhooks and other destinations stays as it is.';
  if (losing.length === 0) return destinations;
  const names = listOf(losing.map(({ name }) => name));
  return `${count(losing.length, 'person', 'people')} will lose access, and any findings assigned to them here: ${names}. ${destinations}`;
}

interface MemberListProps {
  people: Member[];
  chosen: string[];
  onChange(chosen: string[]): void;
}

function MemberList({ people, chosen, onChange }: MemberListProps): ReactNode {
  const [search, setSearch] = useState('');
  const wanted = search.trim().toLowerCase();
  const shown = people.filter(({ name, email }) => `${name} ${email}`.toLowerCase().includes(wanted));
  return (
    <>
      {people.length >= SEARCHED_FROM && (
        <Field
          label="Find a person"
          type="search"
          value={search}
          onChange={setSearch}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      )}
      <ul aria-label="Members" className={`${BOX_CLASS} max-h-73 overflow-y-auto`}>
        {shown.map(({ id, name, email, role }) => (
          <li key={id}>
            <label className="flex items-center gap-3 px-3 py-2 has-checked:bg-accent-soft">
              <input
                type="checkbox"
                disabled={role === 'admin'}
                checked={role === 'admin' || chosen.includes(id)}
                onChange={({ target }) =>
                  onChange(target.checked ? [...chosen, id] : chosen.filter((other) => other !== id))
                }
              />
              <span className="grid min-w-0 flex-1">
                <span className="truncate font-medium">{name}</span>
                <span className="truncate text-muted text-xs">{email}</span>
              </span>
              <span className="text-muted text-xs">
                {role === 'admin' ? 'Admins see every catalog' : capitalize(role)}
              </span>
            </label>
          </li>
        ))}
        {shown.length === 0 && <li className="px-3 py-2 text-muted">Nobody matches.</li>}
      </ul>
    </>
  );
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { Picker } from '@/components/shared/ui/picker';
import { useNotify } from '@/components/shared/ui/toast';
import { useShortcut } from '@/components/shared/ui/use-shortcut';
import { useMay, useSession } from '@/components/shared/use-session';
import { unique } from '@/engine/base/collections';
import { count, truncate } from '@/engine/base/prose';
import type { Assignee } from '@/server/core/findings/assign';

const NOBODY = 'nobody';

/** Those who can act on the current catalog's findings. */
export function useAssignees(): Assignee[] {
  const { catalogId } = useCatalog();
  return useQuery(useTRPC().findings.assignees.queryOptions({ catalogId })).data ?? [];
}

/** Oneself comes first, as "Me". */
function useAssigneesFromMe(): Assignee[] {
  const myId = useSession().person?.id;
  const people = useAssignees();
  return [
    ...people.filter(({ id }) => id === myId).map((me) => ({ ...me, name: 'Me' })),
    ...people.filter(({ id }) => id !== myId),
  ];
}

export function AssigneeChip({ id }: { id: string }): ReactNode {
  const assignee = useAssigneesFromMe().find((person) => person.id === id);
  if (!assignee) return null;
  return (
    <Chip icon={UserRound} title={assignee.email ?? undefined}>
      <span className="sr-only">Assigned to</span>
      {truncate(assignee.name, 24)}
    </Chip>
  );
}

type Target = { id: string; assigneeId: string | null };

/** The button that hands findings to somebody, and the key that takes them or gives them up. The caller renders it. */
export function useAssignment(targets: readonly Target[]): ReactNode {
  const { catalogId } = useCatalog();
  const myId = useSession().person?.id ?? null;
  const mayAssign = useMay('triage');
  const people = useAssigneesFromMe();
  const notify = useNotify();
  const nameOf = (id: string | null | undefined): string | undefined =>
    people.find((person) => person.id === id)?.name;
  const assign = useMutation(
    useTRPC().findings.assign.mutationOptions({
      onSuccess(changed, { assigneeId }) {
        const whom = assigneeId === myId ? 'you' : (nameOf(assigneeId) ?? 'nobody');
        notify({ text: `Assigned ${count(changed, 'finding')} to ${whom}.` });
      },
    }),
  );
  const assignTo = (assigneeId: string | null): void =>
    assign.mutate({ catalogId, ids: targets.map(({ id }) => id), assigneeId });
  const assigneeIds = unique(targets.map(({ assigneeId }) => assigneeId));
  const sharedId = assigneeIds.length === 1 ? assigneeIds[0] : undefined;
  useShortcut('i', () => mayAssign && targets.length > 0 && assignTo(sharedId === myId ? null : myId));

  if (!mayAssign) return sharedId ? <AssigneeChip id={sharedId} /> : null;
  const name = nameOf(sharedId);
  const isAmbiguous = (person: Assignee): boolean =>
    people.some((other) => other !== person && other.name === person.name);
  return (
    <Picker
      label="Assign to"
      options={[
        ...people.map((person) => ({
          value: person.id,
          label: (isAmbiguous(person) && person.email) || person.name,
        })),
        { value: NOBODY, label: 'Nobody' },
      ]}
      chosen={sharedId === undefined ? [] : [sharedId ?? NOBODY]}
      onPick={(value) => assignTo(value === NOBODY ? null : value)}
    >
      <Button title="Choose an assignee (press I to assign it to yourself)">
        <UserRound /> {name && <span className="sr-only">Assigned to</span>}
        {name ? truncate(name, 16) : 'Assign'}
      </Button>
    </Picker>
  );
}

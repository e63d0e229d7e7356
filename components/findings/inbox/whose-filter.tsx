import type { ReactNode } from 'react';
import { Segmented } from '@/components/shared/ui/segmented';
import { useSession } from '@/components/shared/use-session';
import { useAssignees } from '@/components/team/assignee';
import { truncate } from '@/engine/base/prose';
import { NO_VALUE } from '@/engine/findings/inbox';
import { useInboxState } from './use-inbox';

const [ALL, MINE] = ['(all)', '(mine)'];

/** Overview links to one person's findings, and they are then a choice too. */
export function WhoseFilter(): ReactNode {
  const { state, update } = useInboxState();
  const { hasSignIn } = useSession();
  const people = useAssignees();
  const { mine, assignee } = state;
  const name = people.find(({ id }) => id === assignee)?.name ?? 'Somebody else';
  return (
    <Segmented
      label="Whose findings"
      options={[
        { value: ALL, label: 'All' },
        { value: MINE, label: 'Mine' },
        ...(hasSignIn ? [{ value: NO_VALUE, label: 'Unassigned' }] : []),
        ...(assignee && assignee !== NO_VALUE ? [{ value: assignee, label: truncate(name, 24) }] : []),
      ]}
      value={mine ? MINE : (assignee ?? ALL)}
      onChange={(value) =>
        update({ mine: value === MINE, assignee: value === ALL || value === MINE ? null : value })
      }
    />
  );
}

import type { ReactNode } from 'react';
import { Section } from '@/components/shared/ui/section';
import { TimeAgo } from '@/components/shared/ui/time';
import type { HistoryEntry } from '@/server/core/findings/get-finding';

const WORDING: Record<HistoryEntry['kind'], (actor: string) => string> = {
  opened: () => 'First found',
  worsened: () => 'Got worse',
  regressed: () => 'Came back',
  resolved: () => 'Resolved: a scan no longer finds it',
  expired: () => 'The dismissal expired',
  dismissed: (actor) => `Dismissed by ${actor}`,
  reopened: (actor) => `Reopened by ${actor}`,
  accepted: (actor) => `Accepted into the backlog by ${actor}`,
  assigned: (actor) => `Assigned by ${actor}`,
  unassigned: (actor) => `Unassigned by ${actor}`,
};

/** The same events, where a scan brought them about. */
const BY_SCAN: Partial<Record<HistoryEntry['kind'], string>> = {
  dismissed: 'Set aside by the policy',
  reopened: 'Reopened',
};

export function History({ history }: { history: readonly HistoryEntry[] }): ReactNode {
  return (
    <Section title="History">
      <ol aria-label="History" className="ml-1 space-y-3 border-l pl-4">
        {history.map(({ id, kind, actor, note, scanId, at }) => (
          <li
            key={id}
            className="relative before:absolute before:top-1.5 before:-left-[20.5px] before:size-2 before:rounded-full before:bg-line-strong"
          >
            <p>{(scanId && BY_SCAN[kind]) || WORDING[kind](actor)}</p>
            {note && <p className="text-muted">{note}</p>}
            <p className="text-muted text-xs">
              <TimeAgo at={at} />
            </p>
          </li>
        ))}
      </ol>
    </Section>
  );
}

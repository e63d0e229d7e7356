import type { ReactNode } from 'react';
import { Timeline } from '@/components/comments/timeline';
import { isPresent } from '@/engine/base/collections';
import type { HistoryEntry } from '@/server/core/findings/get-finding';
import { formatDueDay } from './due-chip';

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
  rescheduled: (actor) => `Due date moved by ${actor}`,
};

/** The same events, where a scan brought them about. */
const BY_SCAN: Partial<Record<HistoryEntry['kind'], string>> = {
  dismissed: 'Set aside by the policy',
  reopened: 'Reopened',
  rescheduled: 'Given a due date by the policy',
};

export function History({ id, history }: { id: string; history: readonly HistoryEntry[] }): ReactNode {
  const events = history.map(({ id, at, kind, actor, note, scanId, dueAt }, index) => ({
    ...{ id, at },
    what: (scanId && BY_SCAN[kind]) || WORDING[kind](actor),
    notes: [note, describeMove(history[index + 1]?.dueAt ?? null, dueAt, kind)].filter(isPresent),
  }));
  return <Timeline on={{ kind: 'finding', id }} events={events} />;
}

/** That a decision or a fix ends a due date goes without saying. */
function describeMove(
  before: string | null,
  after: string | null,
  kind: HistoryEntry['kind'],
): string | null {
  if (after === before) return null;
  if (after === null) return kind === 'rescheduled' ? 'No due date.' : null;
  return `Due ${formatDueDay(after)}${before ? `, instead of ${formatDueDay(before)}` : ''}.`;
}

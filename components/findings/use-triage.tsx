import { useMutation } from '@tanstack/react-query';
import { Archive, BellOff, RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { useNotify } from '@/components/shared/ui/toast';
import { useShortcut } from '@/components/shared/ui/use-shortcut';
import { useMay } from '@/components/shared/use-session';
import { count } from '@/engine/base/prose';
import type { InboxStatus } from '@/engine/findings/inbox';
import { useDismiss } from './dismiss-provider';

/** Not "Reopened", since the policy may still set the finding aside. */
const WITHDRAWN = 'Took back the decision on';

interface Target {
  id: string;
  shelf: InboxStatus;
}

/**
 * Dismiss, accept and reopen for some findings, as keys and as buttons. The caller renders the buttons.
 * `onDone` gets the findings that were decided, which may no longer be the targets.
 */
export function useTriage(targets: readonly Target[], onDone: (ids: string[]) => void = () => {}): ReactNode {
  const { catalogId } = useCatalog();
  const trpc = useTRPC();
  const mayTriage = useMay('triage');
  const notify = useNotify();
  const dismiss = useDismiss();
  const finish = (
    verb: 'Accepted' | 'Dismissed' | typeof WITHDRAWN,
    changed: number,
    ids: string[],
  ): void => {
    const undo = verb === WITHDRAWN ? undefined : () => reopen.mutate({ catalogId, ids });
    notify({ text: `${verb} ${count(changed, 'finding')}.`, undo });
    onDone(ids);
  };
  const reopen = useMutation(
    trpc.findings.reopen.mutationOptions({
      onSuccess: (changed, { ids }): void => finish(WITHDRAWN, changed, ids),
    }),
  );
  const accept = useMutation(
    trpc.findings.accept.mutationOptions({
      onSuccess: (changed, { ids }) => finish('Accepted', changed, ids ?? []),
    }),
  );

  const action = (statuses: InboxStatus[], perform: (ids: string[]) => void): (() => void) | undefined => {
    const ids = targets.filter(({ shelf }) => statuses.includes(shelf)).map(({ id }) => id);
    return ids.length > 0 ? () => perform(ids) : undefined;
  };
  const onDismiss = action(['open', 'regressed', 'backlog'], (ids) =>
    dismiss({ ids, onDismissed: (changed) => finish('Dismissed', changed, ids) }),
  );
  const onAccept = action(['open', 'regressed'], (ids) => accept.mutate({ catalogId, ids }));
  const onReopen = action(['backlog', 'dismissed'], (ids) => reopen.mutate({ catalogId, ids }));
  useShortcut('d', () => mayTriage && onDismiss?.());
  useShortcut('a', () => mayTriage && onAccept?.());
  useShortcut('r', () => mayTriage && onReopen?.());

  return (
    <>
      {onAccept && (
        <Button needs="triage" title="Known, to be fixed later (A)" onClick={onAccept}>
          <Archive /> Accept into backlog
        </Button>
      )}
      {onReopen && (
        <Button needs="triage" title="Takes back the last decision (R)" onClick={onReopen}>
          <RotateCcw /> Reopen
        </Button>
      )}
      {onDismiss && (
        <Button needs="triage" title="Not a problem (D)" onClick={onDismiss}>
          <BellOff /> Dismiss
        </Button>
      )}
    </>
  );
}

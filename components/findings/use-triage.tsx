import { useMutation } from '@tanstack/react-query';
import { Archive, BellOff, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { useNotify } from '@/components/shared/ui/toast';
import { useShortcut } from '@/components/shared/ui/use-shortcut';
import { useMay } from '@/components/shared/use-session';
import { count } from '@/engine/base/prose';
import type { InboxStatus } from '@/engine/findings/inbox';
import { DismissDialog } from './dismiss-dialog';

interface Target {
  id: string;
  shelf: InboxStatus;
}

/** Dismiss, accept and reopen for some findings, as keys and as buttons. The caller renders both parts. */
export function useTriage(
  targets: readonly Target[],
  onDone: () => void = () => {},
): { buttons: ReactNode; dialog: ReactNode } {
  const { catalogId } = useCatalog();
  const trpc = useTRPC();
  const mayTriage = useMay('triage');
  const notify = useNotify();
  const [dismissing, setDismissing] = useState<string[] | null>(null);
  const finish = (verb: string, changed: number, undoIds?: string[]): void => {
    const undo = undoIds && (() => reopen.mutate({ catalogId, ids: undoIds }));
    notify({ text: `${verb} ${count(changed, 'finding')}.`, undo });
    setDismissing(null);
    onDone();
  };
  const reopen = useMutation(
    trpc.findings.reopen.mutationOptions({ onSuccess: (changed): void => finish('Reopened', changed) }),
  );
  const accept = useMutation(
    trpc.findings.accept.mutationOptions({
      onSuccess: (changed, { ids }) => finish('Accepted', changed, ids ?? undefined),
    }),
  );

  const action = (statuses: InboxStatus[], perform: (ids: string[]) => void): (() => void) | undefined => {
    const ids = targets.filter(({ shelf }) => statuses.includes(shelf)).map(({ id }) => id);
    return ids.length > 0 ? () => perform(ids) : undefined;
  };
  const onDismiss = action(['open', 'regressed', 'backlog'], setDismissing);
  const onAccept = action(['open', 'regressed'], (ids) => accept.mutate({ catalogId, ids }));
  const onReopen = action(['backlog', 'dismissed'], (ids) => reopen.mutate({ catalogId, ids }));
  useShortcut('d', () => mayTriage && onDismiss?.());
  useShortcut('a', () => mayTriage && onAccept?.());
  useShortcut('r', () => mayTriage && onReopen?.());

  return {
    buttons: (
      <>
        {onAccept && (
          <Button needs="triage" title="Known, to be fixed later (A)" onClick={onAccept}>
            <Archive /> Accept into backlog
          </Button>
        )}
        {onReopen && (
          <Button needs="triage" title="Back to the inbox (R)" onClick={onReopen}>
            <RotateCcw /> Reopen
          </Button>
        )}
        {onDismiss && (
          <Button needs="triage" title="Not a problem (D)" onClick={onDismiss}>
            <BellOff /> Dismiss
          </Button>
        )}
      </>
    ),
    dialog: dismissing && (
      <DismissDialog
        ids={dismissing}
        onDismissed={(changed) => finish('Dismissed', changed, dismissing)}
        onClose={() => setDismissing(null)}
      />
    ),
  };
}

import { createContext, type ReactNode, useContext, useState } from 'react';
import { DismissDialog } from './dismiss-dialog';

interface Dismissal {
  ids: string[];
  onDismissed(changed: number): void;
}

const DismissContext = createContext<(dismissal: Dismissal) => void>(() => {});

/** Asks for a reason, and then dismisses. */
export function useDismiss(): (dismissal: Dismissal) => void {
  return useContext(DismissContext);
}

/**
 * Holds the dialog above the pages, so that neither a late answer nor a page that arrives late can close it.
 * The rest of the reason would then be taken for shortcuts.
 */
export function DismissProvider({ children }: { children: ReactNode }): ReactNode {
  const [asked, setAsked] = useState<Dismissal | null>(null);
  const close = (): void => setAsked((open) => (open === asked ? null : open));
  return (
    <DismissContext value={setAsked}>
      {children}
      {asked && (
        <DismissDialog
          ids={asked.ids}
          onDismissed={(changed) => {
            close();
            asked.onDismissed(changed);
          }}
          onClose={close}
        />
      )}
    </DismissContext>
  );
}

import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { useNotify } from './toast';

/** Returns a function that copies text, and says so. `what` completes "Copied …". */
export function useCopy(): (text: string, what: string) => Promise<void> {
  const notify = useNotify();
  return async (text, what) => {
    try {
      await navigator.clipboard.writeText(text);
      notify({ text: `Copied ${what}.` });
    } catch {
      notify({ text: `The browser could not copy ${what}. Copy it from here: ${text}`, isError: true });
    }
  };
}

export function CopyUrnButton({ urn }: { urn: string }): ReactNode {
  const copy = useCopy();
  return (
    <Button look="ghost" title={urn} onClick={() => copy(urn, 'the URN')}>
      <Copy /> Copy URN
    </Button>
  );
}

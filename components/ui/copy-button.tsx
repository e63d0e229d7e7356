import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { useNotify } from './toast';

export function CopyUrnButton({ urn }: { urn: string }): ReactNode {
  const notify = useNotify();
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(urn).then(
      () => notify({ text: 'Copied the URN.' }),
      () => notify({ text: `The browser would not copy it. It is ${urn}`, isError: true }),
    );
  return (
    <Button look="ghost" title={urn} onClick={copy}>
      <Copy /> Copy URN
    </Button>
  );
}

import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { useCopy } from './use-copy';

export function CopyUrnButton({ urn }: { urn: string }): ReactNode {
  const copy = useCopy();
  return (
    <Button look="ghost" title={urn} onClick={() => copy(urn, 'the URN')}>
      <Copy /> Copy URN
    </Button>
  );
}

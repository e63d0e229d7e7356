import { useQuery } from '@tanstack/react-query';
import { Copy, Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { Button } from '@/components/shared/ui/button';
import { useCopy } from '@/components/shared/ui/copy-button';
import { formatNumber } from '@/engine/base/prose';

const SHOWN_CHARACTERS = 12;

export function LastHash({ catalogId }: { catalogId: string }): ReactNode {
  const last = useQuery(useTRPC().audit.last.queryOptions({ catalogId })).data;
  const copy = useCopy();
  return (
    <div className="flex min-h-10 shrink-0 items-center gap-x-3 gap-y-1.5 border-b bg-canvas px-5 py-1.5 text-muted max-md:flex-wrap">
      <Link2 className="max-md:hidden" />
      <p className="min-w-0 flex-1 max-md:basis-full">
        Each entry carries the hash of the one before. Keep the last hash somewhere else, and{' '}
        <code className="whitespace-nowrap text-ink text-xs">lineament verify</code> can check a JSON export
        against it.
      </p>
      {last && (
        <Button
          title={`Entry ${formatNumber(last.position)}: ${last.hash}`}
          onClick={() => copy(last.hash, 'the last hash')}
        >
          <Copy /> Copy the last hash
          <code className="font-normal text-xs">{last.hash.slice(0, SHOWN_CHARACTERS)}…</code>
        </Button>
      )}
    </div>
  );
}

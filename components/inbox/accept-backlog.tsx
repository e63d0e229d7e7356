import { useMutation } from '@tanstack/react-query';
import { Archive } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR } from '@/components/api/api-provider';
import { useTRPC } from '@/components/api/trpc';
import { useCatalog } from '@/components/catalogs/catalog-context';
import { useShelfCounts } from '@/components/findings/use-shelf-counts';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/dialog';
import { count } from '@/engine/util/prose';

export function AcceptBacklog(): ReactNode {
  const { catalogId } = useCatalog();
  const waiting = useShelfCounts(catalogId)?.attention ?? 0;
  const [isAsking, setIsAsking] = useState(false);
  const accept = useMutation(
    useTRPC().findings.accept.mutationOptions({ ...INLINE_ERROR, onSuccess: () => setIsAsking(false) }),
  );
  if (waiting === 0) return null;
  return (
    <>
      <Button needs="triage" onClick={() => setIsAsking(true)}>
        <Archive /> Accept all as backlog
      </Button>
      {isAsking && (
        <FormDialog
          title={`Accept ${count(waiting, 'finding')} as the backlog?`}
          description="The inbox will then show only what is new, comes back or gets worse. The backlog stays open, under the Status filter."
          onClose={() => setIsAsking(false)}
          onSubmit={() => accept.mutate({ catalogId, ids: null })}
          error={accept.error}
          actions={
            <Button type="submit" look="primary" disabled={accept.isPending}>
              Accept the backlog
            </Button>
          }
        />
      )}
    </>
  );
}

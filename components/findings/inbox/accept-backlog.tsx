import { useMutation } from '@tanstack/react-query';
import { Archive } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useStatusCounts } from '@/components/findings/use-status-counts';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { count } from '@/engine/base/prose';

export function AcceptBacklog(): ReactNode {
  const { catalogId } = useCatalog();
  const waiting = useStatusCounts(catalogId)?.attention ?? 0;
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
          description="The inbox will then show only what is new, comes back or gets worse. Findings in the backlog stay unresolved, and you can see them with the Status filter."
          onClose={() => setIsAsking(false)}
          onSubmit={() => accept.mutate({ catalogId, ids: null })}
          error={accept.error}
          submitLabel="Accept the backlog"
          isDisabled={accept.isPending}
        />
      )}
    </>
  );
}

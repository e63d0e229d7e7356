import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Notice } from '@/components/shared/ui/notice';
import { describeCost, isOverCap } from '@/engine/risk/warehouse/cost';
import type { Question } from '@/engine/risk/warehouse/question';

interface CostDialogProps {
  /** What its button does. */
  action: string;
  urn: string;
  question: Question;
  /** The most that the action sends. */
  queries?: number;
  onConfirm(): void;
  onClose(): void;
}

/** Shows what a dry run says, before anything is billed. */
export function CostDialog({
  action,
  urn,
  question,
  queries,
  onConfirm,
  onClose,
}: CostDialogProps): ReactNode {
  const { catalogId } = useCatalog();
  const { data: cost, error } = useQuery(
    useTRPC().warehouse.estimate.queryOptions({ catalogId, urn, question }, { gcTime: 0, retry: false }),
  );
  const isRefused = cost !== undefined && isOverCap(cost);
  return (
    <FormDialog
      title="Check the cost"
      description="This warehouse bills by the bytes that a query reads. Nothing has been billed yet."
      holdsWork={false}
      submitLabel={action}
      isDisabled={!cost || isRefused}
      error={error}
      onClose={onClose}
      onSubmit={() => {
        onClose();
        onConfirm();
      }}
    >
      <div role="status">
        {!error && (
          <Notice tone={isRefused ? 'medium' : 'neutral'}>
            {cost ? describeCost(cost, queries) : 'Asking for a dry run…'}
          </Notice>
        )}
      </div>
    </FormDialog>
  );
}

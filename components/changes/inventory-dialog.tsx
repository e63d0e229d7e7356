import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { InventoryEditor } from '@/components/policy/inventory-editor';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Loaded } from '@/components/shared/ui/states';
import type { Platform } from '@/engine/policy/change-policy';
import { usePolicyEdit } from './use-policy-edit';

export function InventoryDialog({ onClose }: { onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const suggested = useQuery(useTRPC().reviews.inventory.queryOptions({ catalogId }));
  const [edited, setEdited] = useState<Platform[] | null>(null);
  const { apply, isReady, error } = usePolicyEdit(onClose);
  const platforms = edited ?? suggested.data ?? [];
  return (
    <FormDialog
      isWide
      title="Is this every platform?"
      description="These are the platforms in the catalog. Add any other that reads your data, such as a BI tool whose metadata has not been ingested."
      onClose={onClose}
      onSubmit={() => apply(() => ({ platforms }), 'Confirmed the inventory of platforms')}
      error={error}
      submitLabel="Confirm"
      isDisabled={!isReady || platforms.length === 0}
    >
      <Loaded query={suggested}>
        {() => <InventoryEditor platforms={platforms} onChange={setEdited} />}
      </Loaded>
    </FormDialog>
  );
}

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { Section } from '@/components/shared/ui/section';
import { count } from '@/engine/base/prose';
import { platformKey } from '@/engine/catalog/platforms';
import type { Platform } from '@/engine/policy/change-policy';
import { InventoryEditor } from './inventory-editor';

export function InventorySection({
  platforms,
  onChange,
}: {
  platforms: Platform[];
  onChange(platforms: Platform[]): void;
}): ReactNode {
  const { catalogId } = useCatalog();
  const shown = useQuery(useTRPC().reviews.inventory.queryOptions({ catalogId })).data ?? [];
  const missing = shown.filter(
    ({ name }) => !platforms.some((listed) => platformKey(listed.name) === platformKey(name)),
  );
  const prefill = missing.length > 0 && (
    <Button className="text-ink" onClick={() => onChange([...platforms, ...missing])}>
      Add {count(missing.length, 'platform')} from the catalog
    </Button>
  );
  return (
    <Section title="Inventory of platforms" aside={prefill}>
      <p className="mb-2 text-muted">
        List every platform that holds or reads your data, even if its metadata is not in the catalog. If a
        platform with downstream consumers is not connected, Lineament cannot see what a change would break
        there, and reports a blind spot.
      </p>
      <InventoryEditor platforms={platforms} onChange={onChange} />
    </Section>
  );
}

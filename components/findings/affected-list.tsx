import Link from 'next/link';
import type { ReactNode } from 'react';
import { AssetLink } from '@/components/shared/asset-link';
import { useCatalog } from '@/components/shared/catalog-context';
import { CappedTable } from '@/components/shared/ui/capped';
import { Chip } from '@/components/shared/ui/chip';
import { Section } from '@/components/shared/ui/section';
import { groupBy } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { Finding } from '@/engine/findings/finding';
import { describeAffectedOmitted } from '@/engine/findings/shorten-findings';

export function AffectedList({
  finding: { affected, affectedOmitted },
  assets,
  isPast,
}: {
  finding: Finding;
  assets: ReadonlyMap<string, AssetSummary>;
  isPast: boolean;
}): ReactNode {
  const { routes } = useCatalog();
  const groups = [...groupBy(affected, ({ asset }) => asset)];
  if (groups.length === 0) return null;
  const hasColumns = affected.some(({ column }) => column !== null);
  return (
    <Section
      title={isPast ? 'What was affected, and who owned it' : 'What is affected, and who owns it'}
      aside={count(groups.length, 'asset')}
    >
      <CappedTable
        label="Affected assets"
        header={hasColumns ? ['Asset', 'Columns', 'Owners'] : ['Asset', 'Owners']}
        items={groups}
        max={8}
      >
        {([urn, places]) => {
          const asset = assets.get(urn);
          return (
            <tr key={urn}>
              <td className={hasColumns ? 'w-[34%]' : undefined}>
                {asset ? <AssetLink asset={asset} /> : urn}
              </td>
              {hasColumns && (
                <td>
                  <span className="flex flex-wrap gap-1">
                    {places.map((place) => (
                      <Link
                        key={place.column}
                        href={routes.lineage(place)}
                        prefetch={false}
                        className="rounded bg-hover px-1.5 py-1 text-xs hover:underline"
                      >
                        {place.column ?? 'the whole asset'}
                      </Link>
                    ))}
                  </span>
                </td>
              )}
              <td className="w-1/4" title={asset?.owners.join(', ')}>
                {asset?.owners.length ? listOf(asset.owners, 2) : <Chip tone="medium">Nobody</Chip>}
                {asset?.ownersInheritedAs && <span className="text-muted"> (inherited)</span>}
              </td>
            </tr>
          );
        }}
      </CappedTable>
      {affectedOmitted && <p className="mt-2 text-muted">{describeAffectedOmitted(affectedOmitted)}</p>}
    </Section>
  );
}

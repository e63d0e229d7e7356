import type { ReactNode } from 'react';
import { EFFECT_LOOKS } from '@/components/graph/effect-looks';
import { AssetLink } from '@/components/shared/asset-link';
import { CappedTable } from '@/components/shared/ui/capped';
import { Chip } from '@/components/shared/ui/chip';
import { Section } from '@/components/shared/ui/section';
import { formatNumber } from '@/engine/base/prose';
import { placeKey } from '@/engine/catalog/place';
import { indexByUrn } from '@/engine/catalog/place-name';
import { type Affected, type ChangeReview, describeLocation } from '@/engine/change/review';
import { EFFECT_TITLES, nounOfSite, telling } from '@/engine/change/wording';

export function AffectedTable({ review }: { review: ChangeReview }): ReactNode {
  const assets = indexByUrn(review.assets);
  const pathOf = ({ path }: Affected): string =>
    path.map(({ asset, column }) => [assets.get(asset)?.name, column].filter(Boolean).join('.')).join(' → ');
  return (
    <Section title={`Affected (${formatNumber(review.affected.length)})`}>
      {review.affected.length === 0 ? (
        <p className="rounded-lg border px-4 py-3 text-muted">Nothing in the catalog reads it.</p>
      ) : (
        <CappedTable
          label="Affected"
          header={['Effect', 'Asset', 'Column', 'Why']}
          items={review.affected}
          max={12}
        >
          {(place) => {
            const { icon: Icon, tone } = EFFECT_LOOKS[place.effect];
            const asset = assets.get(place.asset);
            const notes = [
              place.site ? nounOfSite(place.site.kind) : place.direct && 'direct',
              place.isCopy && 'copy',
              place.isAccepted && 'accepted',
            ];
            return (
              <tr key={place.site?.id ?? placeKey(place)}>
                <td className="w-30 whitespace-nowrap">
                  <Chip icon={Icon} tone={tone} className="max-w-none">
                    {EFFECT_TITLES[place.effect]}
                  </Chip>
                  <p className="text-muted text-xs">{notes.filter(Boolean).join(' · ')}</p>
                </td>
                <td className="w-1/4">{asset && <AssetLink asset={asset} />}</td>
                <td className="w-1/6">{place.column ?? <span className="text-muted">All of it</span>}</td>
                <td title={pathOf(place)}>
                  {place.reason}
                  {telling(place.expression) && (
                    <code className="line-clamp-2 text-muted text-xs">{place.expression}</code>
                  )}
                  {place.location && (
                    <code className="wrap-anywhere block text-muted text-xs">
                      {describeLocation(place.location)}
                    </code>
                  )}
                </td>
              </tr>
            );
          }}
        </CappedTable>
      )}
    </Section>
  );
}

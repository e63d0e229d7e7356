import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { EFFECT_LOOKS, EffectIcon } from '@/components/graph/effect-looks';
import { useCatalog } from '@/components/shared/catalog-context';
import { PlatformMark } from '@/components/shared/platform-mark';
import { Capped } from '@/components/shared/ui/capped';
import { Chip } from '@/components/shared/ui/chip';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { WholeName } from '@/components/shared/ui/whole-name';
import { capitalize, listOf } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { describePath } from '@/engine/catalog/long-paths';
import { type Place, placeKey } from '@/engine/catalog/place';
import { type Affected, describeLocation } from '@/engine/change/review';
import { nounOfSite, telling } from '@/engine/change/wording';
import { type AffectedRow, describeEffect, ownersOf } from '@/engine/reports/affected-list';

type Assets = ReadonlyMap<string, AssetSummary>;

interface AffectedItemProps {
  row: AffectedRow;
  assets: Assets;
  startsOpen: boolean;
  /** Its group does not say so. */
  marksFirst: boolean;
}

/** One asset, which opens into its columns and why each is affected. */
export function AffectedItem({ row, assets, startsOpen, marksFirst }: AffectedItemProps): ReactNode {
  const { routes } = useCatalog();
  const [isOpen, setIsOpen] = useState(startsOpen);
  const { asset, places } = row;
  const { icon, tone } = EFFECT_LOOKS[row.effect];
  return (
    <li data-affected={asset?.name} className="flex gap-2.5 px-3 py-2">
      {asset && <PlatformMark {...asset} />}
      <div className="min-w-0 flex-1">
        <div className="flex items-start justify-between gap-x-3 gap-y-1 @max-lg:flex-col">
          <div className="min-w-0">
            <Link href={routes.asset(row.urn)} prefetch={false} className="font-medium hover:underline">
              <WholeName>{asset?.name ?? row.urn}</WholeName>
            </Link>
            <p className="wrap-anywhere text-muted text-xs">
              {[asset?.location, ownersOf(row).join(', ')].filter(Boolean).join(' · ')}
            </p>
          </div>
          <div className="flex shrink-0 gap-1">
            {marksFirst && row.stage === 'first' && <Chip tone="accent">First</Chip>}
            <Chip icon={icon} tone={tone}>
              {describeEffect(row)}
            </Chip>
          </div>
        </div>
        <DisclosureButton
          isOpen={isOpen}
          onToggle={setIsOpen}
          className="-ml-0.5 min-h-6 gap-1! py-1 text-xs"
        >
          <WholeName>{listOf(row.parts, 6)}</WholeName>
        </DisclosureButton>
        {isOpen && (
          <Capped items={places} max={10}>
            {(shown) => (
              <ul className="mt-1 mb-1 ml-1 space-y-2 border-l pl-3">
                {shown.map((place) => (
                  <PlaceItem key={place.site?.id ?? placeKey(place)} place={place} assets={assets} />
                ))}
              </ul>
            )}
          </Capped>
        )}
      </div>
    </li>
  );
}

function PlaceItem({ place, assets }: { place: Affected; assets: Assets }): ReactNode {
  const { site, column, path, expression, location } = place;
  const nameOf = (step: Place): string =>
    [assets.get(step.asset)?.name, step.column].filter(Boolean).join('.');
  return (
    <li>
      <p>
        <span className="mr-1.5 inline-block align-middle">
          <EffectIcon effect={place.effect} />
        </span>
        <span className="mr-1 font-medium">
          <WholeName>{site ? capitalize(nounOfSite(site.kind)) : (column ?? 'All of it')}</WholeName>
        </span>{' '}
        <WholeName>{place.reason}</WholeName>
      </p>
      <div className="text-muted text-xs">
        {telling(expression) && <code className="wrap-anywhere line-clamp-3">{expression}</code>}
        {location && (
          <code className="block">
            <WholeName>{describeLocation(location)}</WholeName>
          </code>
        )}
        {path.length > 2 && <WholeName>{describePath(path, nameOf)}</WholeName>}
      </div>
    </li>
  );
}

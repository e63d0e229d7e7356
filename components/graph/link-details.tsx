import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/shared/ui/button';
import { CappedList } from '@/components/shared/ui/capped';
import { Facts } from '@/components/shared/ui/section';
import { count } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { placeName } from '@/engine/catalog/place-name';
import { EFFECT_TITLES } from '@/engine/change/wording';
import type { Link } from '@/engine/reports/views/graph-view';
import { confidenceOf, kindName, originName } from './describe-link';

const MAX_LISTED = 12;

/** What the chosen line stands for: one link, or a bundle of them. */
export function LinkDetails({
  links,
  assets,
  onClose,
}: {
  links: readonly Link[];
  assets: ReadonlyMap<string, AssetSummary>;
  onClose(): void;
}): ReactNode {
  const only = links.length === 1 ? links[0] : undefined;
  return (
    <section
      aria-label="Chosen edge"
      className="absolute top-3 right-3 z-10 max-h-[calc(100%-1.5rem)] w-96 max-w-[calc(100%-1.5rem)] overflow-y-auto rounded-lg border border-line-strong bg-surface p-3 pt-2 shadow-xl"
    >
      <div className="mb-1 flex items-center justify-between">
        <p className="font-semibold">{only ? kindName(only) : count(links.length, 'edge')}</p>
        <IconButton label="Close" onClick={onClose}>
          <X />
        </IconButton>
      </div>
      {only ? (
        <LinkFacts link={only} assets={assets} />
      ) : (
        <CappedList items={links} max={MAX_LISTED}>
          {({ id, from, to }) => (
            <li key={id} className="wrap-anywhere px-2 py-1 text-xs">
              {placeName(from, assets)} <span className="text-muted">to</span> {placeName(to, assets)}
            </li>
          )}
        </CappedList>
      )}
    </section>
  );
}

function LinkFacts({ link, assets }: { link: Link; assets: ReadonlyMap<string, AssetSummary> }): ReactNode {
  return (
    <Facts
      facts={[
        ['Effect', link.effect && EFFECT_TITLES[link.effect]],
        ['From', placeName(link.from, assets)],
        ['To', placeName(link.to, assets)],
        [
          'Expression',
          link.expression ? (
            <code className="whitespace-pre-wrap text-xs">{link.expression}</code>
          ) : (
            link.kind !== 'omitted' && 'None recorded'
          ),
        ],
        ['Origin', originName(link)],
        ['Job', link.via],
        ['Confidence', confidenceOf(link)],
      ]}
    />
  );
}

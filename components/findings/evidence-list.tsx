import { CornerDownRight, Dot, EllipsisVertical, TriangleAlert } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { describeLink } from '@/components/graph/describe-link';
import { Button } from '@/components/shared/ui/button';
import { Capped, CappedList } from '@/components/shared/ui/capped';
import { Quoted } from '@/components/shared/ui/quoted';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { count } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { describeOmitted, type PathPlace } from '@/engine/catalog/long-paths';
import { hopKey, type Place, placeKey } from '@/engine/catalog/place';
import { placeName } from '@/engine/catalog/place-name';
import type { Evidence } from '@/engine/findings/finding';
import type { Link } from '@/engine/reports/views/graph-view';

type Assets = ReadonlyMap<string, AssetSummary>;

export function EvidenceList({
  evidence,
  assets,
  isPast,
}: {
  evidence: readonly Evidence[];
  assets: Assets;
  isPast: boolean;
}): ReactNode {
  return (
    <Section title={isPast ? 'Evidence before it was resolved' : 'Evidence'}>
      <CappedList items={evidence} max={5}>
        {({ place, text }, index) => (
          <li key={index} className="grid grid-cols-1 gap-x-4 md:grid-cols-2 px-3 py-2">
            <span className="font-medium">{placeName(place, assets)}</span>
            <span className="text-muted">
              <Quoted text={text} />
            </span>
          </li>
        )}
      </CappedList>
    </Section>
  );
}

interface ProofPathsProps {
  proof: readonly (readonly PathPlace[])[];
  /** Undefined until the graph has loaded. */
  links: readonly Link[] | undefined;
  assets: Assets;
  flagged: ReadonlySet<string>;
  onHighlight(pathIndex: number): void;
}

export function ProofPaths({ proof, links, assets, flagged, onHighlight }: ProofPathsProps): ReactNode {
  const linkById = useMemo(() => new Map(links?.map((link) => [link.id, link])), [links]);
  const paths = [...proof.entries()].filter(([, path]) => path.length > 1);
  if (paths.length === 0) return null;
  const explain = (from: Place, to: PathPlace): string => {
    if (to.omittedBefore) return '';
    const link = linkById.get(hopKey(from, to));
    if (link) return describeLink(link);
    return links ? 'This edge is no longer in the catalog.' : '';
  };
  return (
    <Section title="Hop by hop" aside={count(paths.length, 'path')}>
      <Capped items={paths} max={4}>
        {(shown) => (
          <div className={BOX_CLASS}>
            {shown.map(([index, path]) => (
              <div key={index} className="flex items-start gap-3 px-3 py-2.5">
                <ol className="min-w-0 flex-1 space-y-1">
                  {path.map((place, hop) => {
                    const from = path[hop - 1];
                    const Icon = from ? CornerDownRight : Dot;
                    return (
                      <li key={placeKey(place)} className="flex gap-x-2 flex-wrap">
                        {place.omittedBefore && (
                          <p className="mb-1 flex basis-full gap-2 text-muted">
                            <EllipsisVertical className="mt-0.75" />
                            {describeOmitted(place.omittedBefore)}. The scan checked each of them.
                          </p>
                        )}
                        <Icon className="mt-0.75 text-muted" />
                        <p className="min-w-0 flex-1">
                          <span className="font-medium">{placeName(place, assets)}</span>
                          {flagged.has(placeKey(place)) && (
                            <TriangleAlert
                              role="img"
                              aria-label="Affected"
                              className="ml-1 inline size-3 text-high"
                            />
                          )}{' '}
                          <span className="text-muted">{from && explain(from, place)}</span>
                        </p>
                      </li>
                    );
                  })}
                </ol>
                {paths.length > 1 && (
                  <Button look="ghost" onClick={() => onHighlight(index)}>
                    Light this path
                  </Button>
                )}
              </div>
            ))}
          </div>
        )}
      </Capped>
    </Section>
  );
}

import { append, compareText, memoize, memoizeWeakly, pick, unique } from '@/engine/base/collections';
import { type AssetSummary, answerableOwners, createSummarizer } from '@/engine/catalog/asset-summary';
import { createPathLister } from '@/engine/catalog/long-paths';
import { assetOf, type Place, placeOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import { isInlined } from './impact/failing-models';
import type { Hit } from './impact/hit';
import { type Locator, locateHit } from './locator';
import type { Affected, ChangeReview, Coverage, Verdict } from './review';

const summarizerOf = memoizeWeakly(createSummarizer);

export function listAffected(hits: readonly Hit[], locator: Locator): Affected[] {
  // Paths share their beginnings, so they share the places too.
  const place = memoize<Vertex, Place>(placeOf);
  const pathTo = createPathLister(stepBefore, ({ at }) => place(at));
  const ownersOf = memoize((asset: Asset) => answerableOwners(asset).map(({ name }) => name));
  // An ephemeral model has no table, so it is a place of its own only where it is the file to edit.
  const isListed = ({ at, isDirect }: Hit): boolean => isDirect || !isInlined(assetOf(at));
  return hits.filter(isListed).map((hit): Affected => {
    const { at, edge, isCopy, isAccepted, site } = hit;
    const location = locateHit(hit, locator);
    const isEphemeral = isInlined(assetOf(at)) && !site;
    return {
      ...place(at),
      effect: hit.effect ?? 'unconfirmed',
      direct: hit.isDirect,
      path: pathTo(hit),
      reason: isEphemeral ? `${hit.reason} It is ephemeral, so dbt runs it within its readers.` : hit.reason,
      expression: edge?.expression ?? null,
      // Whoever runs the job that fills it must hear of it too.
      owners: unique([...ownersOf(assetOf(at)), ...(edge?.via ? ownersOf(edge.via) : [])]),
      ...(isCopy && { isCopy }),
      ...(isEphemeral && { isEphemeral }),
      ...(isAccepted && { isAccepted }),
      ...(site && { site: pick(site, ['id', 'kind', 'node', 'title', 'yamlPath']) }),
      ...(location && { location }),
    };
  });
}

/** A path passes over the ephemeral models on its way. */
function stepBefore({ from }: Hit): Hit | null {
  let step = from;
  while (step?.from && isInlined(assetOf(step.at))) step = step.from;
  return step;
}

export function isBroken({ effect }: Affected): boolean {
  return effect !== 'unconfirmed';
}

export function verdictOf(affected: readonly Affected[], { blindSpots, doubts }: Coverage): Verdict {
  if (affected.some(isBroken)) return 'breaking';
  const isUnseen = blindSpots.length > 0 || doubts.some(({ kind }) => kind === 'queried');
  return isUnseen || affected.some(({ isAccepted }) => !isAccepted) ? 'cannot-tell' : 'safe';
}

/** Those with the most to hear of come first, and what nobody owns last. */
export function whomToTell(affected: readonly Affected[]): ChangeReview['whomToTell'] {
  const assetsOf = new Map<string | null, string[]>();
  for (const { asset, owners } of affected)
    for (const owner of owners.length > 0 ? owners : [null]) append(assetsOf, owner, asset);
  return [...assetsOf]
    .map(([owner, assets]) => ({ owner, assets: unique(assets) }))
    .sort(
      (a, b) =>
        Number(a.owner === null) - Number(b.owner === null) ||
        b.assets.length - a.assets.length ||
        compareText(a.owner ?? '', b.owner ?? ''),
    );
}

export function assetsOfGaps({ blindSpots, doubts, accepted }: Coverage): string[] {
  return [...blindSpots, ...doubts, ...accepted].flatMap(({ asset }) => asset ?? []);
}

/** A summary of each asset that is named, once. */
export function summarizeAssets(catalog: Catalog, urns: Iterable<string>): AssetSummary[] {
  const summarize = summarizerOf(catalog);
  return unique(urns).flatMap((urn) => {
    const asset = catalog.byUrn.get(urn);
    return asset ? summarize(asset) : [];
  });
}

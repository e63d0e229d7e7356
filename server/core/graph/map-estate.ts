import type { EstateAsset, EstateView } from '@/engine/reports/views/estate-view';
import type { Caller, InCatalog } from '@/server/core/caller';
import { type Badge, listBadges } from '@/server/core/findings/list-findings';
import { askGraph } from './explore';

export interface MappedAsset extends EstateAsset {
  findings: Badge | null;
  /** No detector left a gap on it. */
  isChecked: boolean;
  /** Nothing kept personal data in it from being found. */
  isClassified: boolean;
}

export interface EstateMap extends EstateView {
  assets: MappedAsset[];
}

/** The whole catalog, with what the last scan found on each asset and what it could not check. */
export async function mapEstate(caller: Caller, { catalogId }: InCatalog): Promise<EstateMap> {
  const [estate, badges, unchecked] = await Promise.all([
    askGraph(caller, catalogId, 'estate', undefined),
    listBadges(caller, { catalogId }),
    caller.db.uncheckedAssets.findUnique({ where: { catalogId } }),
  ]);
  const findings = new Map(badges.map((badge) => [badge.asset, badge]));
  // Without a record of the gaps, nothing counts as checked.
  const outside = (gaps: string[] | undefined): ((urn: string) => boolean) => {
    const urns = gaps && new Set(gaps);
    return (urn) => urns?.has(urn) === false;
  };
  const isChecked = outside(unchecked?.byAnyDetector);
  const isClassified = outside(unchecked?.forPersonalData);
  return {
    ...estate,
    assets: estate.assets.map((asset) => ({
      ...asset,
      findings: findings.get(asset.urn) ?? null,
      isChecked: asset.presence === 'live' && isChecked(asset.urn),
      isClassified: asset.hasKnownColumns && isClassified(asset.urn),
    })),
  };
}

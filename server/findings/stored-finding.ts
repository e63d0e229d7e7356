import { type AssetSummary, answerableOwners, platformsOf } from '@/engine/catalog/asset-summary';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { assetsNamedBy, type Finding, type Rank } from '@/engine/findings/finding';
import type { Extent } from '@/engine/findings/lifecycle';
import { isPresent, unique } from '@/engine/util/collections';
import type { Finding as FindingRow } from '@/server/db/generated/client';

// The JSON columns of a stored finding. Released data must keep opening, so only add optional fields.

export interface FindingHeadline {
  title: string;
  summary: string;
  rank: Rank;
  asset: Pick<AssetSummary, 'name' | 'platform'>;
}

export interface FindingDetail {
  finding: Finding;
  assets: AssetSummary[];
}

export interface Dismissal extends Extent {
  reason: string;
  by: string;
  at: string;
}

export const headlineOf = (row: Pick<FindingRow, 'headline'>): FindingHeadline =>
  row.headline as unknown as FindingHeadline;
export const detailOf = (row: Pick<FindingRow, 'detail'>): FindingDetail =>
  row.detail as unknown as FindingDetail;
export const dismissalOf = (row: Pick<FindingRow, 'dismissal'>): Dismissal | null =>
  row.dismissal as unknown as Dismissal | null;

type Indexed = 'subjects' | 'assets' | 'platforms' | 'domains' | 'environments' | 'owners' | 'searchText';

/** The part of a finding's row that comes from a scan. */
export interface ScannedFinding
  extends Pick<
    FindingRow,
    'id' | 'aliasIds' | 'detector' | 'severity' | 'score' | 'asset' | 'columns' | Indexed
  > {
  headline: FindingHeadline;
  detail: FindingDetail;
}

export function toScannedFinding(
  finding: Finding,
  catalog: Catalog,
  summarize: (asset: Asset) => AssetSummary,
): ScannedFinding {
  const { id, aliasIds, detector, severity, title, summary, rank, asset, columns, affected } = finding;
  const find = (urns: string[]): Asset[] => urns.map((urn) => catalog.byUrn.get(urn)).filter(isPresent);
  // The finding's own asset comes first, and the inbox groups by the first value of each facet.
  const involved = find(unique([asset, ...affected.map((place) => place.asset)]));
  const facet = (valuesOf: (member: Asset) => readonly (string | null)[]): string[] =>
    unique(involved.flatMap(valuesOf)).filter(isPresent);
  const names = facet(({ name, qualifiedName }) => [name, qualifiedName]);
  const owners = facet((member) => answerableOwners(member).map(({ name }) => name));
  const words = [
    id,
    detector,
    title,
    summary,
    ...names,
    ...owners,
    ...columns,
    ...affected.map(({ column }) => column),
  ];
  return {
    ...{ id, aliasIds, detector, severity, asset, columns, owners },
    score: rank.score,
    subjects: involved.filter(({ presence }) => presence === 'live').map(({ urn }) => urn),
    assets: unique([...involved.map(({ urn }) => urn), ...finding.evidence.map(({ place }) => place.asset)]),
    platforms: facet(platformsOf),
    domains: facet(({ domains }) => domains),
    environments: facet(({ environment }) => [environment]),
    searchText: unique(words).join('\n').toLowerCase(),
    headline: {
      title,
      summary,
      rank,
      asset: { name: involved[0]?.name ?? asset, platform: involved[0]?.platform ?? '' },
    },
    detail: { finding, assets: find(assetsNamedBy(finding)).map(summarize) },
  };
}

import { type AssetSummary, createSummarizer } from '@/engine/catalog/asset-summary';
import { type Place, placeOf } from '@/engine/catalog/place';
import type { Catalog, DanglingEnd, Edge } from '@/engine/catalog/types';

interface Hop {
  from: Place;
  to: Place;
}

/** The JSON of `lineament lineage`. Fields may be added, never renamed or removed. */
export interface LineageReport {
  edges: (Hop & Pick<Edge, 'kind' | 'origin' | 'confidence'> & { expression?: string; via?: string })[];
  /** Table-level lineage. */
  dependencies: Hop[];
  /** `missing` says which ends name a column that their schema lacks. */
  dangling: (Hop & { missing: ('from' | 'to')[] })[];
  /** SQL that could not be read, or only in part. With `column`, only its use of that one is in doubt. */
  unparsed: { asset: string; reason: string; column?: Place }[];
  assets: AssetSummary[];
}

export function lineageReport(catalog: Catalog): LineageReport {
  const placeOfEnd = ({ asset, column }: DanglingEnd): Place => ({ asset: asset.urn, column });
  return {
    edges: catalog.edges.map(({ from, to, kind, origin, confidence, expression, via }) => ({
      from: placeOf(from),
      to: placeOf(to),
      kind,
      origin,
      confidence,
      expression: expression ?? undefined,
      via: via?.urn,
    })),
    dependencies: catalog.dependencies.map(({ from, to }) => ({ from: placeOf(from), to: placeOf(to) })),
    dangling: catalog.dangling.map((edge) => ({
      from: placeOfEnd(edge.from),
      to: placeOfEnd(edge.to),
      missing: (['from', 'to'] as const).filter((end) => edge[end].isMissing),
    })),
    unparsed: catalog.unparsed.map(({ asset, reason, column }) => ({
      asset: asset.urn,
      reason,
      column: column && placeOf(column),
    })),
    assets: catalog.assets.map(createSummarizer(catalog)),
  };
}

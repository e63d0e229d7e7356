import { truncate } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { dependentsOf } from '@/engine/catalog/graph/reach';
import { assetOf, isColumn } from '@/engine/catalog/place';
import { findPlaces } from '@/engine/search/find-places';
import { descriptionOf } from '@/engine/search/score-places';
import type { Row } from './graph-view';
import type { ViewContext } from './view-context';

export interface SearchHit {
  asset: AssetSummary;
  column: Row | null;
  /** Given where it is the reason for the match. */
  description: string | null;
  /** How many assets it flows into. */
  reach: number;
}

export interface SearchResult {
  hits: SearchHit[];
  total: number;
}

const MAX_HITS = 30;
const MAX_DESCRIPTION_LENGTH = 240;

export function searchCatalog({ catalog, summarize, rowOf }: ViewContext, text: string): SearchResult {
  const matches = findPlaces(catalog, text);
  const hits = matches.slice(0, MAX_HITS).map(({ vertex, isByDescription }) => ({
    asset: summarize(assetOf(vertex)),
    column: isColumn(vertex) ? rowOf(vertex) : null,
    description: isByDescription ? truncate(descriptionOf(vertex), MAX_DESCRIPTION_LENGTH) : null,
    reach: dependentsOf(catalog, [vertex]).length,
  }));
  return { hits, total: matches.length };
}

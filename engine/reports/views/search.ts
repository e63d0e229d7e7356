import { squash } from '@/engine/base/words';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { dependentsOf } from '@/engine/catalog/graph/reach';
import { assetOf, isColumn } from '@/engine/catalog/place';
import { platformName } from '@/engine/catalog/platforms';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import type { Row } from './graph-view';
import type { ViewContext } from './view-context';

export interface SearchHit {
  asset: AssetSummary;
  column: Row | null;
  /** How many assets it flows into. */
  reach: number;
}

export interface SearchResult {
  hits: SearchHit[];
  total: number;
}

const MAX_HITS = 30;
/** Reach costs a walk, so only this many of the best matches are ordered by it. */
const SHORTLIST = 100;

/** Every word must match. Close names come first, then those that flow furthest, which puts origins on top. */
export function searchCatalog({ catalog, summarize, rowOf }: ViewContext, text: string): SearchResult {
  const matches = matchesOf(catalog, text);
  const hits = matches
    .slice(0, SHORTLIST)
    .map(({ vertex, score }) => ({
      vertex,
      band: Math.floor(score),
      reach: dependentsOf(catalog, [vertex]).length,
    }))
    .sort((a, b) => b.band - a.band || b.reach - a.reach)
    .slice(0, MAX_HITS)
    .map(({ vertex, reach }) => ({
      asset: summarize(assetOf(vertex)),
      column: isColumn(vertex) ? rowOf(vertex) : null,
      reach,
    }));
  return { hits, total: matches.length };
}

/** All of them, closest first. */
export function matchesOf(catalog: Catalog, text: string): Match[] {
  const exact = catalog.byUrn.get(text.trim());
  const terms = text
    .toLowerCase()
    .split(/[\s.]+/)
    .filter(Boolean);
  const matches = exact
    ? [{ vertex: exact, score: 1 }]
    : catalog.assets.flatMap((asset) => matchesIn(asset, terms, catalog));
  return matches.sort((a, b) => b.score - a.score);
}

interface Match {
  vertex: Vertex;
  /** The whole part is how closely the name matches; the fraction favours origins with readers. */
  score: number;
}

function matchesIn(asset: Asset, terms: string[], catalog: Catalog): Match[] {
  if (asset.presence === 'removed') return [];
  const { name, qualifiedName, platform, container } = asset;
  const context = [name, qualifiedName, platform, platformName(platform), container?.path.join(' ')]
    .join(' ')
    .toLowerCase();
  const unmatched = terms.filter((term) => !context.includes(term));
  const matches: Match[] = [];
  if (unmatched.length === 0) {
    const flow = flowScore(catalog.sourcesOf(asset).length, catalog.readersOf(asset).length);
    matches.push({ vertex: asset, score: closeness(name, terms) + 1 + flow });
  }
  for (const column of asset.columns) {
    const own = column.labels.reduce((text, label) => `${text} ${label.name}`, column.name).toLowerCase();
    if (!terms.some((term) => own.includes(term)) || !unmatched.every((term) => own.includes(term))) continue;
    const flow = flowScore(catalog.edgesInto(column).length, catalog.edgesOutOf(column).length);
    matches.push({ vertex: column, score: closeness(column.name, terms) + flow });
  }
  return matches;
}

function closeness(name: string, terms: string[]): number {
  const own = squash(name);
  const words = terms.map(squash);
  if (own === words.join('') || words.includes(own)) return 4;
  return words.some((word) => own.includes(word)) ? 2 : 0;
}

function flowScore(sources: number, readers: number): number {
  return readers === 0 ? 0 : (sources === 0 ? 0.5 : 0) + 0.4 * (1 - 1 / (readers + 1));
}

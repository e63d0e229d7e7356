import { dependentsOf } from '@/engine/catalog/graph/reach';
import { carriesValues } from '@/engine/catalog/graph/trace';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Catalog, Column, Vertex } from '@/engine/catalog/types';
import { type Match, scorePlaces } from './score-places';

/** Reach costs a walk, so only this many of the best matches are ordered by it. */
const SHORTLIST = 100;

/**
 * The assets and columns that a text finds, or with no text every asset. The closest come first, and among
 * equals those that flow furthest, which puts the source of a path above its copies.
 */
export function findPlaces(catalog: Catalog, text: string): Match[] {
  const matches = matchesOf(catalog, text.trim())
    .map((match) => ({ match, flow: flowOf(catalog, match.vertex) }))
    .sort((a, b) => b.match.score - a.match.score || b.flow - a.flow)
    .map(({ match }) => match);
  const best = matches
    .slice(0, SHORTLIST)
    .map((match) => ({ match, reach: dependentsOf(catalog, [match.vertex]).length }))
    .sort((a, b) => b.match.score - a.match.score || b.reach - a.reach)
    .map(({ match }) => match);
  return best.concat(matches.slice(SHORTLIST));
}

function matchesOf(catalog: Catalog, text: string): Match[] {
  const plain = (vertex: Vertex): Match => ({ vertex, score: 0, isByName: true, isByDescription: false });
  if (text === '') return catalog.assets.filter(({ presence }) => presence !== 'removed').map(plain);
  const asset = catalog.byUrn.get(text);
  if (asset) return [plain(asset)];

  const matches = scorePlaces(catalog, text);
  raiseSources(catalog, matches);
  if (text.includes('.')) raiseQualified(matches, text.toLowerCase());
  return matches;
}

/** A column whose name matches is as good as the best match that it feeds: `cust_email` as its copy `email`. */
function raiseSources(catalog: Catalog, matches: readonly Match[]): void {
  const sources = new Map(matches.filter(({ isByName }) => isByName).map((match) => [match.vertex, match]));
  const met = new Uint8Array(catalog.columns.length);
  for (const { vertex, score } of matches.toSorted((a, b) => b.score - a.score)) {
    const queue: Column[] = isColumn(vertex) ? [vertex] : [];
    for (const column of queue) {
      if (met[column.id]) continue;
      met[column.id] = 1;
      const source = sources.get(column);
      if (source) source.score = Math.max(source.score, score);
      for (const edge of catalog.edgesInto(column)) if (carriesValues(edge)) queue.push(edge.from);
    }
  }
}

/** Whoever types `orders.total` wants that column, and not its source. */
function raiseQualified(matches: readonly Match[], text: string): void {
  for (const match of matches) {
    const { vertex } = match;
    const column = isColumn(vertex) ? `.${vertex.name}` : '';
    const { name, qualifiedName } = assetOf(vertex);
    if ([name, qualifiedName].some((table) => `.${table}${column}`.toLowerCase().endsWith(`.${text}`)))
      match.score = Number.MAX_VALUE;
  }
}

/** A guess at reach that costs no walk: origins with many readers lead. */
function flowOf(catalog: Catalog, vertex: Vertex): number {
  const [sources, readers] = isColumn(vertex)
    ? [catalog.edgesInto(vertex), catalog.edgesOutOf(vertex)]
    : [catalog.sourcesOf(vertex), catalog.readersOf(vertex)];
  return readers.length === 0 ? 0 : Number(sources.length === 0) + 1 - 1 / (readers.length + 1);
}

/** The columns that a text finds, and all those of a table that it names. */
export function columnsOf(matches: readonly Match[]): Set<Column> {
  return new Set(
    matches.flatMap(({ vertex, isByDescription }) => {
      if (isColumn(vertex)) return vertex;
      return isByDescription ? [] : vertex.columns;
    }),
  );
}

import { memoize, memoizeWeakly, unique } from '@/engine/base/collections';
import { platformsOf } from '@/engine/catalog/asset-summary';
import { isColumn } from '@/engine/catalog/place';
import { platformName } from '@/engine/catalog/platforms';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import { keywordsOf } from './terms';
import { FIT, TextIndex } from './text-index';

export interface Match {
  vertex: Vertex;
  score: number;
  /** Its own name has every word. */
  isByName: boolean;
  /** Only its description has one of the words. */
  isByDescription: boolean;
}

/** An asset or a column, with the numbers of its texts. */
interface Entry {
  vertex: Vertex;
  name: number;
  nameLength: number;
  labels: number;
  description: number;
  location: number;
  /** That of a column's table. */
  table: Entry | null;
}

interface Fits {
  names: Float64Array;
  prose: Float64Array;
}

const WEIGHTS = { name: 4, table: 3, labels: 2.5, location: 2, description: 1 };
const BONUSES = { wholeName: 1, wholeTableName: 0.5, asset: 0.25 };
/** Each word costs a pass over the index, and a pasted page of text must not hold up the thread. */
const MAX_KEYWORDS = 24;
const MAX_DESCRIPTION_LENGTH = 2000;

export function descriptionOf(vertex: Vertex): string {
  return isColumn(vertex) ? (vertex.description ?? '') : vertex.descriptions.join(' ');
}

function locationOf(asset: Asset): string {
  const platforms = platformsOf(asset).flatMap((platform) => [platform, platformName(platform)]);
  return [asset.qualifiedName, ...platforms, ...(asset.container?.path ?? [])].join(' ');
}

const indexOf = memoizeWeakly((catalog: Catalog) => {
  const [names, prose] = [new TextIndex('names'), new TextIndex('prose')];
  const lengthOf = memoize((name: string) => unique(keywordsOf(name)).length);
  const entryOf = (vertex: Vertex, location: number, table: Entry | null): Entry => ({
    vertex,
    name: names.add(vertex.name),
    nameLength: lengthOf(vertex.name),
    labels: names.add(vertex.labels.map(({ name }) => name).join(' ')),
    description: prose.add(descriptionOf(vertex).slice(0, MAX_DESCRIPTION_LENGTH)),
    location,
    table,
  });
  const entries = catalog.assets
    .filter(({ presence }) => presence !== 'removed')
    .flatMap((asset) => {
      const table = entryOf(asset, names.add(locationOf(asset)), null);
      return [table, ...asset.columns.map((column) => entryOf(column, table.location, table))];
    });
  return { names, prose, entries };
});

/** The assets and columns that have every word of the text, in the catalog's order. */
export function scorePlaces(catalog: Catalog, text: string): Match[] {
  const keywords = unique(keywordsOf(text)).slice(0, MAX_KEYWORDS);
  if (keywords.length === 0) return [];
  const { names, prose, entries } = indexOf(catalog);
  const words = keywords.map((word) => ({ names: names.fitsOf(word), prose: prose.fitsOf(word) }));
  return entries.map((entry) => matchOf(entry, words)).filter((match) => match !== null);
}

function matchOf(entry: Entry, words: readonly Fits[]): Match | null {
  const { vertex, table } = entry;
  let [sum, hasOwnWord, isByDescription] = [0, table === null, false];
  for (const { names, prose } of words) {
    const name = WEIGHTS.name * (names[entry.name] ?? 0);
    const labels = WEIGHTS.labels * (names[entry.labels] ?? 0);
    const description = WEIGHTS.description * (prose[entry.description] ?? 0);
    const around = Math.max(
      WEIGHTS.location * (names[entry.location] ?? 0),
      table ? WEIGHTS.table * (names[table.name] ?? 0) : 0,
    );
    const best = Math.max(name, labels, around, description);
    if (best === 0) return null;
    sum += best;
    // Otherwise a table's name would find each of its columns too.
    hasOwnWord ||= name > 0 || around === 0;
    isByDescription ||= name + labels + around === 0;
  }
  if (!hasOwnWord) return null;

  const countIn = ({ name }: Entry, least: number): number =>
    words.filter(({ names }) => (names[name] ?? 0) >= least).length;
  const isWhole = (named: Entry): boolean => countIn(named, FIT.stem) >= Math.max(1, named.nameLength);
  const bonus =
    (isWhole(entry) ? BONUSES.wholeName : 0) +
    (table ? Number(words.length > 1 && isWhole(table)) * BONUSES.wholeTableName : BONUSES.asset);
  const isByName = countIn(entry, FIT.start) === words.length;
  return { vertex, score: sum / words.length + bonus, isByName, isByDescription };
}

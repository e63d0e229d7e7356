import { wordsOf } from '@/engine/base/words';
import { factsOf } from '@/engine/catalog/aspects/urn';
import { type Place, placeKey } from '@/engine/catalog/place';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import type { ViewContext } from '@/engine/reports/views/view-context';

/** What a model calls a place: `orders`, or `orders.total`. */
export interface Entry {
  id: string;
  place: Place;
  /** How people are shown it, where the id is not its real name. */
  title: string | null;
}

const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_ .$-]{0,47}$/u;
const MAX_WORDS = 5;

/** A catalog's name as a single token. Null for one that has room for a sentence, markup or a link. */
export function asToken(name: string): string | null {
  return NAME.test(name) && wordsOf(name).length <= MAX_WORDS ? name.replace(/[ .$-]+/g, '_') : null;
}

/** The only way for a catalog's names into a prompt. One that is no plain name gets a stand-in, such as `column_3`. */
export class Glossary {
  private readonly byPlace: Map<string, Entry>;
  private readonly taken: Set<string>;

  constructor(
    private readonly context: Pick<ViewContext, 'catalog' | 'summarize'>,
    entries: readonly Entry[] = [],
  ) {
    this.byPlace = new Map(entries.map((entry) => [placeKey(entry.place), entry]));
    this.taken = new Set(entries.map(({ id }) => id.toLowerCase()));
  }

  get entries(): Entry[] {
    return [...this.byPlace.values()];
  }

  idOf(place: Place): string {
    return (this.byPlace.get(placeKey(place)) ?? this.add(place)).id;
  }

  private add({ asset: urn, column }: Place): Entry {
    const place = { asset: urn, column };
    const asset = this.context.catalog.byUrn.get(urn);
    const assetName = asset?.name ?? factsOf(urn).name;
    const prefix = column === null ? '' : `${this.idOf({ asset: urn, column: null })}.`;
    const standIn = `${column === null ? 'asset' : 'column'}_${this.byPlace.size + 1}`;
    const wanted = prefix + (asToken(column ?? assetName) ?? standIn);
    let id = wanted;
    for (let copy = 2; this.taken.has(id.toLowerCase()); copy++) id = `${wanted}_${copy}`;

    const isRealName = id === (column === null ? assetName : `${assetName}.${column}`);
    const title = isRealName
      ? null
      : placeName(place, indexByUrn(asset ? [this.context.summarize(asset)] : []));
    const entry = { id, place, title };
    this.byPlace.set(placeKey(place), entry);
    this.taken.add(id.toLowerCase());
    return entry;
  }
}

export function findEntry(entries: readonly Entry[], id: string): Entry | undefined {
  const wanted = id.trim().toLowerCase();
  return entries.find((entry) => entry.id.toLowerCase() === wanted);
}

/** `total`, for `orders.total`. */
export function lastPartOf(id: string): string {
  return id.slice(id.lastIndexOf('.') + 1);
}

/** Words, and words joined by dots. */
export const TOKENS = /[\p{L}\p{N}_]+(?:\.[\p{L}\p{N}_]+)*/gu;

/** A model's text for people to read, with real names in place of stand-ins. */
export function withRealNames(text: string, entries: readonly Entry[]): string {
  return text.replace(TOKENS, (token) => {
    const entry = findEntry(entries, token);
    if (entry) return entry.title ?? token;
    return entries.find(({ id }) => lastPartOf(id) === token)?.place.column ?? token;
  });
}

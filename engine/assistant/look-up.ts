import { traceDownstream, traceUpstream } from '@/engine/catalog/graph/trace';
import { placeOf } from '@/engine/catalog/place';
import type { Atlas } from '@/engine/reports/views/view-context';
import { factsAbout, sample } from './facts';
import { type Entry, findEntry, Glossary } from './glossary';

export interface LookupRequest {
  want: 'columns' | 'upstream' | 'downstream';
  id: string;
  glossary: Entry[];
}

export interface LookedUp {
  answer: object;
  /** With the places that the answer names. */
  glossary: Entry[];
}

const MOST_PLACES = 20;

/** Our own read-only tools. They answer from the same allow-list as a brief. */
export function lookUp(atlas: Atlas, { want, id, glossary: entries }: LookupRequest): LookedUp {
  const { catalog } = atlas;
  const place = findEntry(entries, id)?.place;
  const vertex = place && atlas.find(place);
  if (!vertex) return { answer: { error: 'The catalog holds nothing with that id.' }, glossary: entries };

  const glossary = new Glossary(atlas, entries);
  const found =
    want === 'columns'
      ? (catalog.byUrn.get(place.asset)?.columns ?? [])
      : [...(want === 'upstream' ? traceUpstream : traceDownstream)(catalog, [vertex]).keys()].slice(1);
  const answer = { [want]: sample(found, MOST_PLACES, (one) => factsAbout(atlas, glossary, placeOf(one))) };
  return { answer, glossary: glossary.entries };
}

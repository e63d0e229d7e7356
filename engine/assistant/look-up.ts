import { traceDownstream, traceUpstream } from '@/engine/catalog/graph/trace';
import { placeOf } from '@/engine/catalog/place';
import type { ViewContext } from '@/engine/reports/views/view-context';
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

const MAX_PLACES = 20;

/** Our own read-only tools. They answer from the same allow-list as a brief. */
export function lookUp(context: ViewContext, { want, id, glossary: entries }: LookupRequest): LookedUp {
  const { catalog } = context;
  const place = findEntry(entries, id)?.place;
  const vertex = place && context.find(place);
  if (!vertex) return { answer: { error: 'The catalog holds nothing with that id.' }, glossary: entries };

  const glossary = new Glossary(context, entries);
  const found =
    want === 'columns'
      ? (catalog.byUrn.get(place.asset)?.columns ?? [])
      : [...(want === 'upstream' ? traceUpstream : traceDownstream)(catalog, [vertex]).keys()].slice(1);
  const answer = { [want]: sample(found, MAX_PLACES, (one) => factsAbout(context, glossary, placeOf(one))) };
  return { answer, glossary: glossary.entries };
}

import { hopKey, hopsOf, type Place } from '@/engine/catalog/place';
import type { GraphView } from '@/engine/views/graph-view';

/** The same view, with one path lit and the rest dimmed. */
export function lightOnly(view: GraphView, path: readonly Place[]): GraphView {
  const hops = new Set(hopsOf(path).map(([from, to]) => hopKey(from, to)));
  return {
    ...view,
    cards: view.cards.map((card) => ({ ...card, lit: path.some(({ asset }) => asset === card.urn) })),
    links: view.links.map((link) => ({ ...link, state: hops.has(link.id) ? 'lit' : 'dimmed' })),
  };
}

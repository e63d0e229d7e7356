import { hopKey, hopsOf, type Place, placeKey } from '@/engine/catalog/place';
import type { GraphView } from '@/engine/reports/views/graph-view';

/** The same view, with one path lit and the rest dimmed. */
export function highlightPath(view: GraphView, path: readonly Place[]): GraphView {
  const hops = new Set(hopsOf(path).map(([from, to]) => hopKey(from, to)));
  return {
    ...view,
    cards: view.cards.map((card) => ({ ...card, lit: path.some(({ asset }) => asset === card.urn) })),
    links: view.links.map((link) => ({ ...link, state: hops.has(link.id) ? 'lit' : 'dimmed' })),
  };
}

/** The part of a view that lies on these paths. */
export function keepOnly(view: GraphView, paths: readonly (readonly Place[])[]): GraphView {
  const hops = new Set(paths.flatMap(hopsOf).map(([from, to]) => hopKey(from, to)));
  const places = new Set(paths.flat().map(placeKey));
  const assets = new Set(paths.flat().map(({ asset }) => asset));
  return {
    anchors: view.anchors.filter((urn) => assets.has(urn)),
    links: view.links.filter(({ id }) => hops.has(id)),
    cards: view.cards
      .filter(({ urn }) => assets.has(urn))
      .map((card) => ({
        ...card,
        rows: card.rows.filter(({ name }) => places.has(placeKey({ asset: card.urn, column: name }))),
      })),
  };
}

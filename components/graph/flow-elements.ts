import { append } from '@/engine/base/collections';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import type { CardNodeType, FoldNodeType } from './card-node';
import type { FoldedView } from './fold';
import type { Layout } from './layout';
import type { LinkEdgeType } from './link-edge';

export type GraphNode = CardNodeType | FoldNodeType;

/** Moving edges are repainted on every frame, which stutters beyond this many. */
const MAX_ANIMATED_EDGES = 150;

export function nodesOf({ cards, links, folds }: FoldedView, { boxes }: Layout): GraphNode[] {
  const lit = new Map<string, string[]>();
  const linked = new Map<string, string[]>();
  for (const { from, to, state } of links) {
    for (const { asset, column } of [from, to])
      if (column !== null) append(state === 'lit' ? lit : linked, asset, column);
  }
  const placed = (id: string) => {
    const { x = 0, y = 0, width, height } = boxes.get(id) ?? {};
    // React Flow ignores the pointer on a node that can be neither dragged nor selected.
    return { id, position: { x, y }, width, height, style: { pointerEvents: 'all' } as const };
  };
  return [
    ...cards.map((card): GraphNode => {
      const dimmed = new Set(linked.get(card.urn));
      const unlinked = card.lit ? card.rows.map(({ name }) => name).filter((name) => !dimmed.has(name)) : [];
      return {
        ...placed(card.urn),
        type: 'card',
        data: { card, litColumns: new Set([...(lit.get(card.urn) ?? []), ...unlinked]) },
      };
    }),
    ...folds.map((fold): GraphNode => ({ ...placed(fold.id), type: 'fold', data: { fold } })),
  ];
}

export function edgesOf({ cards, links, folds }: FoldedView, { routes }: Layout): LinkEdgeType[] {
  const assets = indexByUrn(cards);
  const canMove = links.filter(({ state }) => state === 'lit').length <= MAX_ANIMATED_EDGES;
  const foldEdges = folds.flatMap(({ id, card, direction }): LinkEdgeType[] => {
    const route = routes.get(id);
    if (!route || card === null) return [];
    const [source, target] = direction === 'downstream' ? [card, id] : [id, card];
    return [
      {
        id,
        source,
        target,
        type: 'link',
        ariaLabel: 'To folded assets',
        data: { stroke: { ...route, kind: 'table', state: 'dimmed' } },
      },
    ];
  });
  // Lit links come last, so that they are drawn on top.
  const ordered = links.toSorted((a, b) => Number(a.state === 'lit') - Number(b.state === 'lit'));
  const drawn = ordered.flatMap((link): LinkEdgeType[] => {
    const { id, from, to, kind, state, effect } = link;
    const route = routes.get(id);
    if (!route) return [];
    const ariaLabel = `${placeName(from, assets)} to ${placeName(to, assets)}`;
    const stroke = {
      ...route,
      kind,
      state,
      effect,
      isMoving: canMove && state === 'lit' && kind !== 'indirect',
    };
    return [{ id, source: from.asset, target: to.asset, type: 'link', ariaLabel, data: { link, stroke } }];
  });
  return [...foldEdges, ...drawn];
}

import { append } from '@/engine/base/collections';
import { describeOmitted } from '@/engine/catalog/long-paths';
import type { Place } from '@/engine/catalog/place';
import type { CardNodeType } from './card-node';
import type { Picture } from './compose';
import type { GroupNodeType } from './group-node';
import { idOf, isGroup } from './groups';
import type { LinkEdgeType } from './link-edge';

export type GraphNode = CardNodeType | GroupNodeType;

/** Moving edges are repainted on every frame, which stutters beyond this many. */
const MAX_ANIMATED_EDGES = 150;

/** In reading order, which the Tab key follows. */
export function nodesOf({ scene: { parts, detailed, flows }, layout: { boxes } }: Picture): GraphNode[] {
  const lit = new Map<string, string[]>();
  const linked = new Map<string, string[]>();
  for (const { from, to, state } of flows) {
    for (const { asset, column } of [from, to])
      if (column !== null) append(state === 'lit' ? lit : linked, asset, column);
  }
  const nodes = parts.map((part): GraphNode => {
    const id = idOf(part);
    const { x = 0, y = 0, width, height } = boxes.get(id) ?? {};
    // React Flow ignores the pointer on a node that can be neither dragged nor selected.
    const placed = { id, position: { x, y }, width, height, style: { pointerEvents: 'all' } as const };
    if (isGroup(part)) return { ...placed, type: 'folder', data: { group: part } };
    const dimmed = new Set(linked.get(id));
    const unlinked = part.lit ? part.rows.map(({ name }) => name).filter((name) => !dimmed.has(name)) : [];
    const litColumns = new Set([...(lit.get(id) ?? []), ...unlinked]);
    return { ...placed, type: 'card', data: { card: part, isDetailed: detailed.has(part), litColumns } };
  });
  return nodes.sort((a, b) => a.position.x - b.position.x || a.position.y - b.position.y);
}

export function edgesOf({ scene: { parts, flows }, layout: { routes } }: Picture): LinkEdgeType[] {
  const named = parts.flatMap((part) => (isGroup(part) ? [part, ...part.listed] : part));
  const names = new Map(named.map((part) => [idOf(part), part.name]));
  const nameOf = ({ asset, column }: Place): string =>
    names.get(column ?? asset) ?? `${names.get(asset)}.${column}`;
  const canMove = flows.filter(({ state }) => state === 'lit').length <= MAX_ANIMATED_EDGES;
  // Lit links come last, so that they are drawn on top.
  const ordered = flows.toSorted((a, b) => Number(a.state === 'lit') - Number(b.state === 'lit'));
  return ordered.flatMap(({ id, from, to, kind, state, effect, links }): LinkEdgeType[] => {
    const route = routes.get(id);
    if (!route) return [];
    const isMoving =
      canMove && state === 'lit' && kind !== 'omitted' && links.some((link) => link.kind !== 'indirect');
    const omitted = kind === 'omitted' ? Math.min(...links.map((link) => link.omittedSteps ?? 0)) : 0;
    const stroke = { ...route, kind, state, effect, weight: links.length, isMoving, omitted };
    const ariaLabel = `${nameOf(from)} to ${nameOf(to)}${omitted ? `, with ${describeOmitted(omitted)}` : ''}`;
    return [{ id, source: from.asset, target: to.asset, type: 'link', ariaLabel, data: { stroke } }];
  });
}

import dagre, { type Graph } from '@dagrejs/dagre';
import { groupBy } from '@/engine/base/collections';
import { type Box, CARD, heightOf, type Point } from './geometry';
import { idOf } from './groups';
import type { Scene } from './scene';

/** A box's point is its centre. The boxes of one column have the same `x`. */
export type Ranked = Graph<object, Box, { points: Point[] }>;

/** A box, or a lane, which has no height. */
type Slot = Point & { height?: number };

export const SPACING = 16;
const LANE_SPACING = 10;

/** Dagre puts the boxes in columns, orders them and sets their heights. */
export function rank({ parts, detailed, flows }: Scene, maxHeight: number): Ranked {
  const graph = new dagre.graphlib.Graph();
  // Where groups feed each other, the lighter flow is the one that runs backwards.
  graph.setGraph({ rankdir: 'LR', nodesep: SPACING, edgesep: LANE_SPACING, acyclicer: 'greedy' });
  for (const part of parts)
    graph.setNode(idOf(part), { width: CARD.minWidth, height: heightOf(part, detailed.has(part)) });
  // Where no crossing decides, dagre puts the last link's card on top.
  for (const { from, to, links } of flows.toReversed()) {
    const weight = links.length + (graph.edge(from.asset, to.asset)?.weight ?? 0);
    if (from.asset !== to.asset) graph.setEdge(from.asset, to.asset, { weight });
  }
  dagre.layout(graph);

  const slots: Slot[] = [...graph.nodes().map((id) => graph.node(id)), ...lanesOf(graph)];
  // Dagre spreads a graph out to keep its links straight, which is worth less than seeing its cards together.
  if (spanOf(slots).height > maxHeight)
    for (const column of groupBy(slots, ({ x }) => x).values()) pack(column);
  const { top } = spanOf(slots);
  for (const slot of slots) slot.y -= top;
  return graph;
}

/** Dagre keeps a lane free in each column that a long link crosses. */
export function lanesOf(graph: Ranked): Point[] {
  const columns = new Set(graph.nodes().map((id) => graph.node(id).x));
  return graph.edges().flatMap((edge) =>
    graph
      .edge(edge)
      .points.slice(1, -1)
      .filter(({ x }) => columns.has(x)),
  );
}

/** Closes the gaps of a column, and centres it on zero. */
function pack(column: Slot[]): void {
  let length = 0;
  for (const slot of column.sort((a, b) => a.y - b.y)) {
    const taken = slot.height === undefined ? LANE_SPACING : slot.height + SPACING;
    slot.y = length + taken / 2;
    length += taken;
  }
  for (const slot of column) slot.y -= length / 2;
}

function spanOf(slots: readonly Slot[]): { top: number; height: number } {
  const top = slots.reduce((least, { y, height = 0 }) => Math.min(least, y - height / 2), Infinity);
  const bottom = slots.reduce((most, { y, height = 0 }) => Math.max(most, y + height / 2), -Infinity);
  return { top, height: bottom - top };
}

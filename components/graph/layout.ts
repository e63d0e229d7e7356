import dagre, { type Graph } from '@dagrejs/dagre';
import { groupBy } from '@/engine/base/collections';
import type { Place } from '@/engine/catalog/place';
import { backwardCurve, forwardCurve, loopCurve } from './curves';
import type { FoldedView } from './fold';
import { type Box, CARD, FOLD_HEIGHT, heightOf, type Point, widthOf } from './geometry';

export interface Layout {
  boxes: Map<string, Box>;
  /** The SVG path of each link and of each link to a fold, and where it ends. */
  routes: Map<string, { path: string; end: Point }>;
  bounds: Box;
}

interface Hop {
  id: string;
  from: Place;
  to: Place;
}

/** A gap widens with how steep and how many its links are, so that each can be followed by eye. */
const GAP = { min: 40, max: 150, perRise: 0.14, perLink: 5 };

/** Links that close a cycle run back beneath all the cards. */
const RETURN_LANE = 40;

/** Dagre orders the cards and sets their heights. The columns are then spaced to suit their names and links. */
export function layOut(view: FoldedView): Layout {
  const hops = [...view.links, ...foldLinksOf(view)];
  const graph = rank(view, hops);
  const centres = [...new Set(graph.nodes().map((id) => graph.node(id).x))].sort((a, b) => a - b);
  const columnOf = (id: string): number => centres.indexOf(graph.node(id).x);
  const topOf = (id: string): number => graph.node(id).y - graph.node(id).height / 2;

  const rowsOf = new Map(
    view.cards.map(({ urn, rows }) => [urn, new Map(rows.map(({ name }, index) => [name, index]))]),
  );
  const portY = ({ asset, column }: Place): number => {
    const row = column === null ? undefined : rowsOf.get(asset)?.get(column);
    const offset =
      row === undefined
        ? Math.min(graph.node(asset).height, CARD.header) / 2
        : CARD.header + (row + 0.5) * CARD.row;
    return topOf(asset) + offset;
  };

  const cardsByColumn = groupBy(view.cards, ({ urn }) => columnOf(urn));
  const hopsByColumn = groupBy(hops, ({ to }) => columnOf(to.asset));
  let right = 0;
  const columns = centres.map((_, index) => {
    const rises = (hopsByColumn.get(index) ?? []).map(({ from, to }) => Math.abs(portY(from) - portY(to)));
    const x = index === 0 ? 0 : right + gapFor(rises);
    const width = Math.max(CARD.minWidth, ...(cardsByColumn.get(index) ?? []).map(widthOf));
    right = x + width;
    return { x, width };
  });
  const spanOf = (id: string): { x: number; width: number } => columns[columnOf(id)] ?? { x: 0, width: 0 };

  const height = columns.length > 0 ? graph.graph().height : 0;
  const hasCycle = hops.some(({ from, to }) => columnOf(to.asset) < columnOf(from.asset));

  const pathOf = ({ from, to }: Hop, end: Point): string => {
    if (from.asset === to.asset) return loopCurve(portY(from), end);
    const start = { x: spanOf(from.asset).x + spanOf(from.asset).width, y: portY(from) };
    if (end.x < start.x) return backwardCurve(start, height + RETURN_LANE / 2, end);
    // Dagre keeps a lane free in each column that a long link crosses.
    const points = graph.edge(from.asset, to.asset).points.slice(1, -1);
    const lanes = points.flatMap(({ x, y }) => {
      const column = columns[centres.indexOf(x)];
      return column
        ? [
            { x: column.x, y },
            { x: column.x + column.width, y },
          ]
        : [];
    });
    return forwardCurve(start, lanes, end);
  };

  return {
    boxes: new Map(
      graph.nodes().map((id) => [id, { ...spanOf(id), y: topOf(id), height: graph.node(id).height }]),
    ),
    routes: new Map(
      hops.map((hop) => {
        const end = { x: spanOf(hop.to.asset).x, y: portY(hop.to) };
        return [hop.id, { path: pathOf(hop, end), end }];
      }),
    ),
    bounds: { x: 0, y: 0, width: right, height: height + (hasCycle ? RETURN_LANE : 0) },
  };
}

type Ranked = Graph<{ height: number }, Box, { points: Point[] }>;

function rank({ cards, folds }: FoldedView, hops: Hop[]): Ranked {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 18, edgesep: 12 });
  for (const card of cards) graph.setNode(card.urn, { width: CARD.minWidth, height: heightOf(card) });
  for (const { id } of folds) graph.setNode(id, { width: CARD.minWidth, height: FOLD_HEIGHT });
  // Where no crossing decides, dagre puts the last link's card on top.
  for (const { from, to } of hops.toReversed())
    if (from.asset !== to.asset) graph.setEdge(from.asset, to.asset, {});
  dagre.layout(graph);
  return graph;
}

function foldLinksOf({ folds }: FoldedView): Hop[] {
  const whole = (asset: string): Place => ({ asset, column: null });
  return folds.flatMap(({ id, card, direction }) => {
    if (card === null) return [];
    return direction === 'downstream'
      ? { id, from: whole(card), to: whole(id) }
      : { id, from: whole(id), to: whole(card) };
  });
}

function gapFor(rises: number[]): number {
  const slanted = rises.filter((rise) => rise > 1);
  const steepest = slanted.reduce((most, rise) => Math.max(most, rise), 0);
  return Math.round(Math.min(GAP.max, GAP.min + steepest * GAP.perRise + slanted.length * GAP.perLink));
}

import { groupBy, memoize } from '@/engine/base/collections';
import type { Place } from '@/engine/catalog/place';
import { laneCurve, loopCurve } from './curves';
import { FRAME_PADDING, READABLE_ZOOM } from './framing';
import { type Box, CARD, headerHeightOf, heightOf, type Point, type Size, widthOf } from './geometry';
import { idOf, isGroup, type Part } from './groups';
import { lanesOf, type Ranked, rank, SPACING } from './rank';
import type { Flow, Scene } from './scene';

export interface Route {
  /** An SVG path. */
  path: string;
  end: Point;
  /** It closes a cycle, so it runs right to left. */
  isBackward?: boolean;
}

export interface Layout {
  boxes: Map<string, Box>;
  routes: Map<string, Route>;
  bounds: Box;
}

type Placed = Omit<Layout, 'bounds'>;

/** A gap widens with how steep and how many its links are, so that each can be followed by eye. */
const GAP = { min: 40, max: 150, perRise: 0.14, perLink: 5 };
/** Keeps a backward flow clear of the forward one between the same boxes. */
const BACKWARD_OFFSET = 14;
/** The margin in which the links of a stack run. */
const GUTTER = 52;

/** Too narrow for boxes side by side. */
export const isNarrow = ({ width }: Size): boolean => width < 520;

export function layOut(scene: Scene, room: Size): Layout {
  const linked = new Set(scene.flows.flatMap(({ from, to }) => [from.asset, to.asset]));
  const byLinkage = groupBy(scene.parts, (part) => linked.has(idOf(part)));
  const connected = { ...scene, parts: byLinkage.get(true) ?? [] };
  const loose = { ...scene, parts: byLinkage.get(false) ?? [] };
  const graph = rank(connected, (room.height - 2 * FRAME_PADDING) / READABLE_ZOOM);
  if (isNarrow(room)) return bounded(inStack(scene, graph));
  const { boxes, routes, bounds } = bounded(inColumns(connected, graph, room));
  // A lane may run below every box.
  const height = Math.max(bounds.height, ...lanesOf(graph).map(({ y }) => y));
  const top = height > 0 ? height + 2 * SPACING : 0;
  const rows = inRows(loose, top, Math.max(bounds.width, room.width - 4 * SPACING));
  return bounded({ boxes: new Map([...boxes, ...rows]), routes }, height);
}

/** Left to right, with the columns spaced to suit their names and links. */
function inColumns(scene: Scene, graph: Ranked, room: Size): Placed {
  const { parts, detailed, flows } = scene;
  const centres = [...new Set(graph.nodes().map((id) => graph.node(id).x))].sort((a, b) => a - b);
  const columnOf = (id: string): number => centres.indexOf(graph.node(id).x);
  const topOf = (id: string): number => graph.node(id).y - graph.node(id).height / 2;
  const offsetOf = portsOf(scene);
  const portY = (place: Place): number => topOf(place.asset) + offsetOf(place);

  const partsByColumn = groupBy(parts, (part) => columnOf(idOf(part)));
  const flowsByColumn = groupBy(flows, ({ to }) => columnOf(to.asset));
  const wanted = centres.map((_, index) => ({
    width: Math.max(...(partsByColumn.get(index) ?? []).map((one) => widthOf(one, detailed.has(one)))),
    slack:
      index === 0
        ? 0
        : slackFor((flowsByColumn.get(index) ?? []).map(({ from, to }) => Math.abs(portY(from) - portY(to)))),
  }));
  // The gaps give up their slack where that lets the whole graph be read.
  const tightest = wanted.reduce((sum, { width }) => sum + width + GAP.min, -GAP.min);
  const spare = (room.width - 2 * FRAME_PADDING) / READABLE_ZOOM - tightest;
  const allSlack = wanted.reduce((sum, { slack }) => sum + slack, 1);
  const squeeze = spare < 0 ? 1 : Math.min(1, spare / allSlack);
  let right = -GAP.min;
  const columns = wanted.map(({ width, slack }) => {
    const x = right + GAP.min + Math.floor(slack * squeeze);
    right = x + width;
    return { x, width };
  });
  const spanOf = (id: string): { x: number; width: number } => columns[columnOf(id)] ?? { x: 0, width: 0 };

  const routeOf = ({ from, to }: Flow): Route => {
    const isBackward = columnOf(to.asset) < columnOf(from.asset);
    const across = ({ x, width }: { x: number; width: number }, y: number): [Point, Point] =>
      isBackward
        ? [
            { x: x + width, y },
            { x, y },
          ]
        : [
            { x, y },
            { x: x + width, y },
          ];
    const shift = (place: Place): number => (isBackward && place.column === null ? BACKWARD_OFFSET : 0);
    const [end] = across(spanOf(to.asset), portY(to) + shift(to));
    if (from.asset === to.asset) return { path: loopCurve(portY(from), end), end };
    const [, start] = across(spanOf(from.asset), portY(from) + shift(from));
    const points = graph.edge(from.asset, to.asset).points.slice(1, -1);
    const lanes = points.flatMap(({ x, y }) => {
      const column = columns[centres.indexOf(x)];
      return column ? across(column, y) : [];
    });
    return { path: laneCurve(start, lanes, end), end, isBackward };
  };

  return {
    boxes: new Map(
      graph.nodes().map((id) => [id, { ...spanOf(id), y: topOf(id), height: graph.node(id).height }]),
    ),
    routes: new Map(flows.map((flow) => [flow.id, routeOf(flow)])),
  };
}

/** Top to bottom, with the links as arcs in the margin. */
function inStack(scene: Scene, graph: Ranked): Placed {
  const placeOf = (part: Part): Point => graph.node(idOf(part)) ?? { x: Number.MAX_SAFE_INTEGER, y: 0 };
  const boxes = new Map<string, Box>();
  const x = scene.flows.length > 0 ? GUTTER : 0;
  let y = 0;
  for (const part of scene.parts.toSorted(
    (a, b) => placeOf(a).x - placeOf(b).x || placeOf(a).y - placeOf(b).y,
  )) {
    const height = heightOf(part, scene.detailed.has(part));
    boxes.set(idOf(part), { x, y, width: CARD.maxWidth, height });
    y += height + SPACING;
  }
  const offsetOf = portsOf(scene);
  const portY = (place: Place): number => (boxes.get(place.asset)?.y ?? 0) + offsetOf(place);
  const routeOf = ({ from, to }: Flow): Route => {
    const end = { x, y: portY(to) };
    const reach = Math.min(GUTTER * 1.3, 22 + Math.abs(end.y - portY(from)) / 9);
    return { path: loopCurve(portY(from), end, reach), end };
  };
  return { boxes, routes: new Map(scene.flows.map((flow) => [flow.id, routeOf(flow)])) };
}

/** Boxes that nothing links, like words on a page. */
function inRows({ parts, detailed }: Scene, top: number, maxWidth: number): [string, Box][] {
  const width = Math.max(...parts.map((part) => widthOf(part, detailed.has(part))));
  const perRow = Math.max(1, Math.floor((maxWidth + SPACING) / (width + SPACING)));
  let [y, bottom] = [top, top - SPACING];
  return parts.map((part, index) => {
    if (index % perRow === 0) y = bottom + SPACING;
    const height = heightOf(part, detailed.has(part));
    bottom = Math.max(bottom, y + height);
    return [idOf(part), { x: (index % perRow) * (width + SPACING), y, width, height }];
  });
}

/** How far below the top of its box a link ends. */
function portsOf({ parts }: Scene): (place: Place) => number {
  const byId = new Map(parts.map((part) => [idOf(part), part]));
  const measure = memoize((part: Part) => {
    const keys = isGroup(part) ? part.listed.map(({ urn }) => urn) : part.rows.map(({ name }) => name);
    return { header: headerHeightOf(part), rows: new Map(keys.map((key, index) => [key, index])) };
  });
  return ({ asset, column }) => {
    const part = byId.get(asset) as Part;
    const { header, rows } = measure(part);
    const row = column === null ? undefined : rows.get(column);
    if (row !== undefined) return header + (row + 0.5) * CARD.row;
    return isGroup(part) && rows.size === 0 ? heightOf(part, false) / 2 : header / 2;
  };
}

function bounded(placed: Placed, minHeight = 0): Layout {
  const boxes = [...placed.boxes.values()];
  const width = Math.max(0, ...boxes.map((box) => box.x + box.width));
  const height = Math.max(minHeight, ...boxes.map((box) => box.y + box.height));
  return { ...placed, bounds: { x: 0, y: 0, width, height } };
}

function slackFor(rises: number[]): number {
  const slanted = rises.filter((rise) => rise > 1);
  const steepest = slanted.reduce((most, rise) => Math.max(most, rise), 0);
  return Math.min(GAP.max - GAP.min, steepest * GAP.perRise + slanted.length * GAP.perLink);
}

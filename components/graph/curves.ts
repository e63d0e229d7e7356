import type { Point } from './geometry';

/** The straight end of a link, which its arrowhead sits on. */
const STUB = 8;
const TURN = 26;

/** Runs left to right: curving across each gap, and straight along each lane. Lanes are pairs of points. */
export function forwardCurve(start: Point, lanes: readonly Point[], end: Point): string {
  let previous = start;
  const steps = [...lanes, { x: end.x - STUB, y: end.y }].map((point, index) => {
    const [from, middle] = [previous, (previous.x + point.x) / 2];
    previous = point;
    return index % 2 === 1
      ? `H${point.x}`
      : `C${middle},${from.y} ${middle},${point.y} ${point.x},${point.y}`;
  });
  return `M${start.x},${start.y} ${steps.join(' ')} H${end.x}`;
}

/** Closes a cycle: out to the right, back along `laneY`, and in from the left. */
export function backwardCurve(start: Point, laneY: number, end: Point): string {
  const [right, left] = [start.x + TURN, end.x - TURN - STUB];
  const back = `C${right},${start.y} ${right},${laneY} ${start.x},${laneY} H${end.x - STUB}`;
  return `M${start.x},${start.y} ${back} C${left},${laneY} ${left},${end.y} ${end.x - STUB},${end.y} H${end.x}`;
}

/** From one column of a card to another, on the card's left. */
export function loopCurve(startY: number, end: Point): string {
  const left = end.x - TURN;
  return `M${end.x},${startY} C${left},${startY} ${left},${end.y} ${end.x - STUB},${end.y} H${end.x}`;
}

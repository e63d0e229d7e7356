import type { Point } from './geometry';

/** The straight end of a link, which its arrowhead sits on. */
const STUB = 8;

/** Curves across each gap, and runs straight along each lane. Lanes are pairs of points. */
export function laneCurve(start: Point, lanes: readonly Point[], end: Point): string {
  let previous = start;
  const stub = { x: end.x - Math.sign(end.x - start.x) * STUB, y: end.y };
  const steps = [...lanes, stub].map((point, index) => {
    const [from, middle] = [previous, (previous.x + point.x) / 2];
    previous = point;
    return index % 2 === 1
      ? `H${point.x}`
      : `C${middle},${from.y} ${middle},${point.y} ${point.x},${point.y}`;
  });
  return `M${start.x},${start.y} ${steps.join(' ')} H${end.x}`;
}

/** Out and back on the left: within one card, or between cards that lie one above the other. */
export function loopCurve(startY: number, end: Point, reach = 26): string {
  const left = end.x - reach;
  return `M${end.x},${startY} C${left},${startY} ${left},${end.y} ${end.x - STUB},${end.y} H${end.x}`;
}

import type * as z from 'zod';
import { count } from '@/engine/base/prose';
import type { Place } from './place';
import type { pathPlaceSchema } from './summary-schemas';

/** A path of more places than this is reported by its two ends. Otherwise a chain's output would grow with its square. */
export const MAX_PATH_LENGTH = 100;

/** How many places each of those ends has. */
export const END_LENGTH = 3;

export type PathPlace = z.output<typeof pathPlaceSchema>;

/** The last places of a path of `length`, the first of which says how many lie between the two ends. */
export function markEnd(end: readonly Place[], length: number): PathPlace[] {
  return end.map((place, at) => (at === 0 ? { ...place, omittedBefore: length - 2 * END_LENGTH } : place));
}

export function shortenPath(path: Place[]): PathPlace[] {
  if (path.length <= MAX_PATH_LENGTH) return path;
  return [...path.slice(0, END_LENGTH), ...markEnd(path.slice(-END_LENGTH), path.length)];
}

/** With the places that it omits. */
export function lengthOf(path: readonly PathPlace[]): number {
  return path.length + (path[END_LENGTH]?.omittedBefore ?? 0);
}

export function describeOmitted(steps: number): string {
  return `${count(steps, 'step')} not shown`;
}

/** "a → b → (994 steps not shown) → y → z". */
export function describePath(path: readonly PathPlace[], nameOf: (place: Place) => string): string {
  return path
    .flatMap((place) => [
      ...(place.omittedBefore ? [`(${describeOmitted(place.omittedBefore)})`] : []),
      nameOf(place),
    ])
    .join(' → ');
}

/** Gives the path to any node of a tree, in a time that does not grow with the node's depth. */
export function createPathLister<Node>(
  parentOf: (node: Node) => Node | null,
  placeAt: (node: Node) => Place,
): (end: Node) => PathPlace[] {
  /** `opening` is the last node of the path's first end. */
  const known = new Map<Node | null, { length: number; opening: Node }>();
  const measure = (end: Node): void => {
    const unknown: Node[] = [];
    for (let node: Node | null = end; node && !known.has(node); node = parentOf(node)) unknown.push(node);
    for (const node of unknown.reverse()) {
      const { length = 0, opening = node } = known.get(parentOf(node)) ?? {};
      known.set(node, { length: length + 1, opening: length < END_LENGTH ? node : opening });
    }
  };
  const placesUpTo = (end: Node, most: number): Place[] => {
    const places: Place[] = [];
    for (let node: Node | null = end; node && places.length < most; node = parentOf(node))
      places.push(placeAt(node));
    return places.reverse();
  };
  return (end) => {
    measure(end);
    const { length = 1, opening = end } = known.get(end) ?? {};
    if (length <= MAX_PATH_LENGTH) return placesUpTo(end, length);
    return [...placesUpTo(opening, END_LENGTH), ...markEnd(placesUpTo(end, END_LENGTH), length)];
  };
}

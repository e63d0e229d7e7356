import type { ColumnProfile } from '../columns/profile';
import { positionsIn, type Selection } from '../selection';

/** The names of the columns that a mitigated file has, and of those that it lacks. */
export interface Contents {
  kept: string[];
  leftOut: string[];
  /** The person's key, where it is replaced by new numbers. */
  renumbered?: string;
}

/** A column passes only if it has a role or was asked for, since nobody can recognise every identifier. */
export function releasedPositions(selection: Selection, keep: readonly number[]): number[] {
  return [...new Set([...positionsIn(selection), ...keep])].sort((a, b) => a - b);
}

export function contentsOf(
  profiles: readonly ColumnProfile[],
  selection: Selection,
  keep: readonly number[],
): Contents {
  const released = new Set(releasedPositions(selection, keep));
  const namesOf = (isKept: boolean): string[] =>
    profiles.flatMap(({ position, name }) => (released.has(position) === isKept ? name : []));
  const person = profiles.find(({ position }) => position === selection.person && !keep.includes(position));
  return { kept: namesOf(true), leftOut: namesOf(false), ...(person && { renumbered: person.name }) };
}

/** The same selection, by the positions that its columns have in the mitigated file. */
export function selectionInRelease(selection: Selection, keep: readonly number[]): Selection {
  const positions = releasedPositions(selection, keep);
  const moved = (position: number | undefined): number | undefined =>
    position === undefined ? undefined : positions.indexOf(position);
  return {
    quasiIdentifiers: selection.quasiIdentifiers.map((position) => positions.indexOf(position)),
    sensitive: moved(selection.sensitive),
    person: moved(selection.person),
  };
}

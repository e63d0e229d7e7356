import { FAILS, Lattice, NEEDLESS, PASSES, UNKNOWN } from './lattice';
import type { Levels, SearchSpace } from './space';

/**
 * The `wanted` passing combinations of least loss, best first, none merely a coarser form of another.
 *
 * It goes through the combinations in order of loss, so the first that passes is optimal. Few are counted:
 * from one that fails it climbs as high as failing goes, which settles everything under that point.
 */
export async function searchOptimally(space: SearchSpace, wanted: number): Promise<Levels[]> {
  const lattice = new Lattice(space.losses.map(({ length }) => length));
  const fails = async (node: number): Promise<boolean> => {
    if (lattice.stateOf(node) === UNKNOWN)
      lattice.mark(node, (await space.passes(lattice.levelsOf(node), lattice.knownShare)) ? PASSES : FAILS);
    return lattice.stateOf(node) === FAILS;
  };
  // Columns that lose little come first, since they are the ones that the next combinations in order raise.
  const columns = [...space.losses.keys()].sort(
    (a, b) => (space.losses[a]?.at(-1) ?? 0) - (space.losses[b]?.at(-1) ?? 0),
  );
  const climb = async (start: number): Promise<void> => {
    let node = start;
    for (const column of columns) {
      const above: number[] = [];
      for (
        let next = lattice.neighbour(node, column, 1);
        next !== -1;
        next = lattice.neighbour(next, column, 1)
      )
        above.unshift(next);
      for (const candidate of above) {
        if (!(await fails(candidate))) continue;
        node = candidate;
        break;
      }
    }
  };

  const found: Levels[] = [];
  if (await fails(lattice.size - 1)) return found;
  for (const node of inOrderOfLoss(space)) {
    if (lattice.stateOf(node) === UNKNOWN && (await fails(node))) await climb(node);
    if (lattice.stateOf(node) !== PASSES) continue;
    if (found.push(lattice.levelsOf(node)) === wanted) break;
    lattice.mark(node, NEEDLESS);
  }
  return found;
}

/** Of two with the same loss, the finer comes first. */
function inOrderOfLoss({ losses }: SearchSpace): Int32Array {
  let totals = new Float64Array(1);
  for (const column of losses) {
    const before = totals;
    totals = new Float64Array(before.length * column.length).map(
      (_, node) => (before[Math.floor(node / column.length)] ?? 0) + (column[node % column.length] ?? 0),
    );
  }
  return new Int32Array(totals.length)
    .map((_, node) => node)
    .sort((a, b) => (totals[a] ?? 0) - (totals[b] ?? 0) || a - b);
}

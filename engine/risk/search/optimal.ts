import { FAILS, Lattice, NEEDLESS, PASSES, UNKNOWN } from './lattice';
import type { Levels, SearchSpace } from './space';

/**
 * The `wanted` passing combinations of least loss, best first, none merely a coarser form of another.
 *
 * It goes through the combinations in order of loss, so the first that passes is optimal. Few are counted,
 * because each count also settles everything finer or everything coarser. As in ARX's Flash, it bisects a
 * path upwards from each unsettled one, which puts the counts near the border, where they settle the most.
 */
export async function searchOptimally(space: SearchSpace, wanted: number): Promise<Levels[]> {
  const lattice = new Lattice(space.losses.map(({ length }) => length));
  const losses = lossOfEachNode(space);
  const byLoss = (a: number, b: number): number => (losses[a] ?? 0) - (losses[b] ?? 0) || a - b;

  const count = async (node: number): Promise<boolean> => {
    const passes = await space.passes(lattice.levelsOf(node), lattice.knownShare);
    lattice.mark(node, passes ? PASSES : FAILS);
    return passes;
  };
  const cheapestPathFrom = (node: number): number[] => {
    const [next] = lattice.unknownAbove(node).sort(byLoss);
    return next === undefined ? [node] : [node, ...cheapestPathFrom(next)];
  };
  const bisect = async (path: readonly number[]): Promise<void> => {
    const middle = path.length >> 1;
    const node = path[middle];
    if (node !== undefined)
      await bisect((await count(node)) ? path.slice(0, middle) : path.slice(middle + 1));
  };

  const found: Levels[] = [];
  if (!(await count(lattice.size - 1))) return found;
  for (const node of Int32Array.from(losses.keys()).sort(byLoss)) {
    if (lattice.stateOf(node) === UNKNOWN) await bisect(cheapestPathFrom(node));
    if (lattice.stateOf(node) !== PASSES) continue;
    if (found.push(lattice.levelsOf(node)) === wanted) break;
    lattice.mark(node, NEEDLESS);
  }
  return found;
}

function lossOfEachNode({ losses }: SearchSpace): Float64Array {
  return losses.reduce(
    (before, column) =>
      new Float64Array(before.length * column.length).map(
        (_, node) => (before[Math.floor(node / column.length)] ?? 0) + (column[node % column.length] ?? 0),
      ),
    new Float64Array(1),
  );
}

import { isPresent } from '@/engine/base/collections';
import { isColumn } from './place';
import type { Edge } from './types';

// Where two statements conflict, a transform is the safer belief: labels spread only through copies.
const KIND_RANK = { unknown: 0, indirect: 1, copy: 2, transform: 3 };

/** Aliases and jobs repeat an edge. This keeps one, where it was first stated, and changes none that it is given. */
export function mergeEdges(stated: readonly Edge[], size: { assets: number; columns: number }): Edge[] {
  // The positions of the edges into each column or asset, as a chain that -1 ends.
  const firstInto = new Int32Array(size.columns + size.assets).fill(-1);
  const next = new Int32Array(stated.length);
  for (let at = stated.length - 1; at >= 0; at--) {
    const { to } = stated[at] as Edge;
    const target = isColumn(to) ? to.id : size.columns + to.id;
    next[at] = firstInto[target] as number;
    firstInto[target] = at;
  }

  const merged: (Edge | undefined)[] = stated.slice();
  const lastKeptFrom = new Int32Array(size.columns);
  for (const first of firstInto) {
    for (let at = first; at !== -1; at = next[at] as number) {
      const edge = stated[at] as Edge;
      const kept = lastKeptFrom[edge.from.id] as number;
      const known = merged[kept];
      if (kept < at && known?.to === edge.to && known.from === edge.from) {
        merged[kept] = merge(known, edge);
        merged[at] = undefined;
      } else lastKeptFrom[edge.from.id] = at;
    }
  }
  return merged.filter(isPresent);
}

/** The statement that explains it best wins. */
function merge(known: Edge, edge: Edge): Edge {
  return compareExplanations(edge, known) > 0
    ? { ...edge, via: edge.via ?? known.via }
    : { ...known, via: known.via ?? edge.via, isReformatted: known.isReformatted ?? edge.isReformatted };
}

function compareExplanations(a: Edge, b: Edge): number {
  return (
    KIND_RANK[a.kind] - KIND_RANK[b.kind] ||
    (a.origin === b.origin ? a.confidence - b.confidence : Number(b.expression === null))
  );
}

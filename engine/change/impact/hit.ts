import type { Asset, Column, Edge, Vertex } from '@/engine/catalog/types';
import type { Effect } from '../review';

/** A place that a change reaches. */
export interface Hit {
  at: Vertex;
  /** Null where the change only passes: at its subject, and through a star. */
  effect: Effect | null;
  from: Hit | null;
  /** The column edge that leads here, if one does. */
  edge: Edge | null;
  reason: string;
  isDirect: boolean;
  isCopy?: boolean;
  isAccepted?: boolean;
  /** It is unconfirmed only because its column lineage comes without SQL. */
  lacksSql?: boolean;
}

/** A change, as its readers feel it. */
export type Disturbance =
  | { kind: 'dropped' | 'renamed'; columns: readonly Column[] }
  /** The values differ, or with `unconfirmed` may. `how` is a sentence. */
  | { kind: 'altered'; columns: readonly Column[]; effect: Effect; how: string }
  | { kind: 'added'; table: Asset }
  /** Every reader of the table feels it. `how` follows the table's name. */
  | { kind: 'whole'; table: Asset; effect: Effect; how: string };

/** What a pull request has done about a reader. A what-if leaves every reader `unchanged`. */
export type Mending = (hit: Hit) => 'fixed' | 'unknown' | 'lineage-lost' | 'unchanged';

export function pathOf(hit: Hit): Hit[] {
  const path: Hit[] = [];
  for (let step: Hit | null = hit; step; step = step.from) path.push(step);
  return path.reverse();
}

export function startAt(at: Vertex): Hit {
  return { at, effect: null, from: null, edge: null, reason: '', isDirect: false };
}

export function firstHit(
  from: Hit,
  at: Vertex,
  effect: Effect | null,
  reason: string,
  edge: Edge | null = null,
): Hit {
  return { at, effect, from, edge, reason, isDirect: effect !== null };
}

import type { Asset, Column, Edge, Vertex } from '@/engine/catalog/types';
import type { SiteUse } from '../locator';
import type { Effect } from '../review';

export const UNUSED = 'NAMED BUT UNUSED';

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
  /** Its compiled SQL takes the column from a list that Jinja makes of the warehouse's columns. */
  isListed?: boolean;
  /** It is this part of a dbt project that feels the change, and nothing follows from it. */
  site?: SiteUse;
  /** The name that it is hit by, where that is not the changed column's: the one that a table gains. */
  name?: string;
}

/** A change, as its readers feel it. */
export type UpstreamChange =
  | { kind: 'dropped'; columns: readonly Column[] }
  | { kind: 'renamed'; columns: readonly Column[]; to: string }
  /** The values differ, or with `unconfirmed` may. `how` is a sentence, and `type` is set for a retype. */
  | {
      kind: 'altered';
      columns: readonly Column[];
      effect: Effect;
      how: string;
      type?: string | null;
      keepsValues?: boolean;
    }
  /** Every old value fits the new type. */
  | { kind: 'widened'; columns: readonly Column[]; type: string | null }
  | { kind: 'added'; table: Asset; name: string }
  /** Every reader of the table feels it. `how` follows the table's name. */
  | { kind: 'whole'; table: Asset; effect: Effect; how: string };

/** What a pull request has done about a reader. A what-if leaves every reader `unchanged`. */
export type Adaptation = (hit: Hit) => 'fixed' | 'unknown' | 'lineage-lost' | 'unchanged';

/** Only a reader that is known can be harmed by it, so no blind spot matters. */
export function isGentle({ kind }: UpstreamChange): boolean {
  return kind === 'added' || kind === 'widened';
}

export function startOf(hit: Hit): Vertex {
  let step = hit;
  while (step.from) step = step.from;
  return step.at;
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

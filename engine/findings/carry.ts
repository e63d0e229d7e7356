import type { Asset } from '@/engine/catalog/types';

/**
 * How much of the catalog some work reads around an asset.
 *
 * - `own`: its facts and its columns.
 * - `upstream`: those of all that it is made from too, with their SQL, their classes and the lineage into them.
 * - `downstream`: all that is made from it, the lineage out of those, and the whole upstream of each.
 */
export type Reach = 'own' | 'upstream' | 'downstream';

/**
 * Wraps work about one asset, so that a rescan takes its result from the last scan. That happens if the arguments
 * are the same, and nothing has changed within `reach` of any asset or column in them.
 *
 * The work may also read the policy, `exceptions` and `canJudge`. All else that it depends on must be an argument:
 * the clock, the baseline, earlier findings, usage, and whatever is looked up in the whole catalog.
 * Only plain data is carried over, so add a draft's `fix` afterwards. Do not alter a result.
 */
export type Carry = <Given extends unknown[], Result>(
  name: string,
  reach: Reach,
  work: (asset: Asset, ...given: Given) => Result,
) => (asset: Asset, ...given: Given) => Result;

/** For a scan that nothing follows. */
export const carryNothing: Carry = (_name, _reach, work) => work;

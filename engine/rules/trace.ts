import { append, groupBy, memoizeWeakly } from '@/engine/base/collections';
import { inDependencyOrder } from '@/engine/catalog/graph/upstream-first';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { flowOf } from './flow';
import type { Holding } from './holdings';
import type { Step, Uncertainty } from './step';
import { VertexLists } from './vertex-lists';

export interface Start {
  holding: Holding;
  uncertainty: Uncertainty | null;
}

/** Every way in which the data arrives in each asset, earliest first. */
export type Trace = ReadonlyMap<Asset, readonly Step[]>;

const ranksOf = memoizeWeakly((catalog: Catalog): Int32Array => {
  const ranks = new Int32Array(catalog.assets.length);
  for (const [rank, { id }] of inDependencyOrder(catalog).entries()) ranks[id] = rank;
  return ranks;
});

/** Follows data from its sources down. A holding that the data has reached by then is a copy, and no new start. */
export function traceFrom(
  catalog: Catalog,
  policy: Policy,
  starts: readonly Start[],
  enters: (asset: Asset) => boolean = () => true,
): Trace {
  const flow = flowOf(catalog, policy);
  const arrivals = new Map<Asset, Step[]>();
  const followed = new VertexLists<Step>(catalog);

  function follow(first: Step): void {
    const queue = [first];
    for (const step of queue) {
      append(arrivals, assetOf(step.at), step);
      if (followed.of(step.at).some((known) => covers(known, step))) continue;
      followed.add(step.at, step);
      for (const next of flow.stepsAfter(step)) if (enters(assetOf(next.at))) queue.push(next);
    }
  }

  function begin({ holding, uncertainty }: Start): void {
    const { at } = holding;
    const known = followed.of(at);
    const isSound = (step: Step): boolean => uncertainty !== null || !step.uncertainty;
    if (known.some((step) => isSound(step) && explains(step, holding))) return;
    // An age that is made from a birth date goes on as an age, and still comes from there.
    const source = known.find((step) => isSound(step) && step.form !== 'aggregated');
    const { form, unclearlyGroupedIn } = flow.formAt(at, holding.form);
    follow({
      at,
      manner: isColumn(at) ? 'value' : 'within',
      form,
      unclearlyGroupedIn,
      holding,
      previous: source?.previous ?? null,
      edge: source?.edge ?? null,
      uncertainty: source ? source.uncertainty : uncertainty,
    });
  }

  const ranks = ranksOf(catalog);
  const byRank = groupBy(starts, ({ holding }) => ranks[assetOf(holding.at).id] ?? 0);
  for (const rank of Int32Array.from(byRank.keys()).sort()) byRank.get(rank)?.forEach(begin);
  return arrivals;
}

/** Whether a step has already brought what a place holds. */
function explains({ holding: brought, form }: Step, held: Holding): boolean {
  if (brought.category !== held.category) return held.category === 'user';
  return form === 'plain' || form === 'aggregated' || form === held.form;
}

/** Whether following `known` has shown everything that following `step` would. */
function covers(known: Step, step: Step): boolean {
  if (known.manner !== step.manner || (known.form !== step.form && known.form !== 'plain')) return false;
  if (step.unclearlyGroupedIn && known.form === 'aggregated' && !known.unclearlyGroupedIn) return false;
  if (step.uncertainty && step.manner !== 'value') return true;
  const [had, has] = [known.holding, step.holding];
  const isSame =
    had.category === has.category && had.label === has.label && (had.isOfTable || !has.isOfTable);
  return isSame && (!known.uncertainty || !!step.uncertainty);
}

import { unique } from '@/engine/base/collections';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Category } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { holdingsOf } from '@/engine/rules/holdings';
import { traceFrom } from '@/engine/rules/trace';

/** Returns a function that gives the special categories by which a table's people were picked, as a list of diabetics' emails was. */
export function createPickedFinder(catalog: Catalog, policy: Policy): (table: Asset) => Category[] {
  const starts = holdingsOf(catalog, policy)
    .of('special')
    .map((holding) => ({ holding, uncertainty: null }));
  const trace = traceFrom(catalog, policy, starts);
  return (table) =>
    unique(
      (trace.get(table) ?? [])
        .filter(
          ({ manner, form, uncertainty }) => manner === 'picked' && form !== 'aggregated' && !uncertainty,
        )
        .map(({ holding }) => holding.category),
    );
}

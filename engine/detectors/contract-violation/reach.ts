import { groupBy, memoize, uniqueBy } from '@/engine/base/collections';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Breach } from '@/engine/contracts/judge';
import { type Drift, findDrifts } from '@/engine/detectors/schema-drift/find-drifts';
import type { PreviousColumn } from '@/engine/detectors/schema-drift/previous-column';
import { type DriftFamily, groupByRootCause } from '@/engine/detectors/schema-drift/root-causes';

export type FamilyFinder = (breach: Exclude<Breach, { kind: 'extra' }>) => DriftFamily;

/**
 * Tells a breach as a schema drift, so that its readers are found the same way. The baseline, and what earlier
 * findings remember, add those whose lineage has been wiped since, and the tables that lost the column with it.
 */
export function createFamilyFinder(
  catalog: Catalog,
  baseline: Catalog | null,
  remembered: readonly PreviousColumn[],
): FamilyFinder {
  const rememberedOf = groupBy(remembered, ({ asset }) => catalog.byUrn.get(asset));
  const driftsOf = memoize((asset: Asset): Drift[] => {
    const formers = uniqueBy(rememberedOf.get(asset) ?? [], ({ name }) => name.toLowerCase());
    return findDrifts(asset, formers, catalog, baseline).drifts;
  });
  const driftAt = (asset: Asset | undefined, name: string | null): Drift | undefined =>
    asset?.presence === 'live'
      ? driftsOf(asset).find(({ former }) => former.name.toLowerCase() === name?.toLowerCase())
      : undefined;
  const followersOf = ({ former }: Drift): Drift[] =>
    former.readers.flatMap(({ asset, column }) => driftAt(catalog.byUrn.get(asset), column) ?? []);

  return (breach) => {
    const { asset } = breach.contract;
    const seen =
      breach.kind === 'missing' || breach.kind === 'type' ? driftAt(asset, breach.name) : undefined;
    if (seen) {
      const families = groupByRootCause([...walk([seen], followersOf).keys()], catalog);
      return families.find(([root]) => root === seen) ?? [seen];
    }
    const former = {
      ...{ ...breach.promised, name: breach.name, asset: asset.urn, origin: asset.schemaOrigin ?? 'sql' },
      ...{ renamed: null, harmedTo: null, readers: [] },
    };
    return breach.kind === 'missing'
      ? [{ kind: 'dropped', asset, former }]
      : [{ kind: 'changes-family', asset, former, column: breach.column, harm: breach.fault }];
  };
}

import type { Catalog, Column } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { LabelReader } from './label-reader';
import { NameReader, type NameReading } from './name-reader';

export interface Readers {
  names: NameReader;
  labels: LabelReader;
  /** `names.read`, done once for each column. */
  nameOf(column: Column): NameReading | null;
}

/** Makes something once for a catalog, for as long as the policy is the same, so that detectors share the work. */
export function oncePerCatalog<Made>(
  make: (catalog: Catalog, policy: Policy) => Made,
): (catalog: Catalog, policy: Policy) => Made {
  const latest = new WeakMap<Catalog, { policy: Policy; made: Made }>();
  return (catalog, policy) => {
    const known = latest.get(catalog);
    if (known?.policy === policy) return known.made;
    const made = make(catalog, policy);
    latest.set(catalog, { policy, made });
    return made;
  };
}

export const readersOf = oncePerCatalog((catalog, { pii }): Readers => {
  const names = new NameReader(pii);
  let readings: (NameReading | null)[] | undefined;
  return {
    names,
    labels: new LabelReader(pii, names),
    nameOf({ id }) {
      readings ??= catalog.columns.map((column) => names.read(column));
      return readings[id] ?? null;
    },
  };
});

import { isSameJson } from '@/engine/base/same-json';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { createKeyFollower } from './keys';
import { LabelReader } from './label-reader';
import { NameReader, type NameReading, type ReadTables } from './names/name-reader';
import { hasTenantOrganisations } from './tenants';

export interface Readers {
  names: NameReader<Asset>;
  labels: LabelReader;
  nameOf(column: Column): NameReading | null;
  /** Whether its name is made of words that are known. */
  isReadable(column: Column): boolean;
}

/**
 * Makes something once for a catalog, for as long as the policy is the same, so that detectors share the work.
 * The first to ask may pass `earlier` work, which makes it sooner and no different.
 */
export function oncePerCatalog<Made, Earlier = never>(
  make: (catalog: Catalog, policy: Policy, earlier?: Earlier) => Made,
): (catalog: Catalog, policy: Policy, earlier?: Earlier) => Made {
  const latest = new WeakMap<Catalog, { policy: Policy; made: Made }>();
  return (catalog, policy, earlier) => {
    const known = latest.get(catalog);
    if (known?.policy === policy) return known.made;
    const made = make(catalog, policy, earlier);
    latest.set(catalog, { policy, made });
    return made;
  };
}

export const readersOf = oncePerCatalog((catalog, { pii }, earlier?: ReadTables): Readers => {
  const organisations =
    hasTenantOrganisations(catalog) && !pii.people.some((word) => /^tenants?$/i.test(word)) ? ['tenant'] : [];
  const names: NameReader<Asset> = new NameReader(
    pii,
    createKeyFollower(catalog, () => names),
    organisations,
    isSameJson(organisations, earlier?.organisations) ? earlier?.contexts : undefined,
  );
  const readings: (NameReading | null | undefined)[] = catalog.columns.map(() => undefined);
  return {
    names,
    labels: new LabelReader(pii, names),
    nameOf({ id, asset }) {
      if (readings[id] === undefined) {
        const own = names.readAll(asset);
        asset.columns.forEach((column, at) => {
          readings[column.id] = own[at] ?? null;
        });
      }
      return readings[id] ?? null;
    },
    isReadable: ({ asset, name }) => names.isReadable(asset, name),
  };
});

import type { Catalog } from './types';

/** Makes something once for each catalog, and lets it go with the catalog. */
export function perCatalog<Made>(make: (catalog: Catalog) => Made): (catalog: Catalog) => Made {
  const made = new WeakMap<Catalog, Made>();
  return (catalog) => {
    const known = made.get(catalog) ?? make(catalog);
    made.set(catalog, known);
    return known;
  };
}

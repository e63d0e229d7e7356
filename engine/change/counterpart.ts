import type { Asset, Catalog } from '@/engine/catalog/types';

/** The live asset that another state of the catalog has under any of this one's URNs. */
export function counterpartIn(other: Catalog, { urn, aliases }: Asset): Asset | undefined {
  return [urn, ...aliases].map((name) => other.byUrn.get(name)).find((asset) => asset?.presence === 'live');
}

import { unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { type Unread, unreadTables } from './unread-tables';

/** Where personal data could be without showing: in these datasets, or beyond the catalog. */
export function unseenPlaces(catalog: Catalog, policy: Policy, among: readonly Asset[]): Unread[] {
  const { damage, lostRecords } = catalog;
  const blank = among.filter(({ hasSchema }) => !hasSchema);
  const inCatalog = [
    { reason: `${count(blank.length, 'dataset has', 'datasets have')} no schema.`, assets: blank },
    unreadTables(catalog, policy, among),
  ];
  const malformed = {
    reason: 'Some records of the source are malformed, so lineage or keys may be missing.',
    assets: unique(damage.flatMap(({ asset }) => asset ?? [])),
  };
  return [
    ...inCatalog.filter(({ assets }) => assets.length > 0),
    ...(damage.length + lostRecords > 0 ? [malformed] : []),
    ...policy.platforms
      .filter(({ connected }) => !connected)
      .map(({ name }) => ({
        reason: `${platformName(name)} is not in the catalog, so what it holds is unknown.`,
        assets: [],
      })),
  ];
}

import { append, gather, memoize, NONE, uniqueBy } from '@/engine/base/collections';
import type { AspectStore } from './aspects/store';
import { entityTypeOf } from './aspects/urn';
import { canAnswer } from './asset-summary';
import type { Directory } from './directory';
import { firstRoleOf, roleOf } from './owner-roles';
import type { Owner } from './types';

/** DataHub makes itself an owner of what it creates. */
const SYSTEM_USER = 'urn:li:corpuser:__datahub_system';

export interface StandIns {
  owners: readonly Owner[];
  /** The owners of a nearer data product or domain could not be read. */
  isUnreadable: boolean;
}

/**
 * Returns a function that gives who answers for an asset that has no owner: the owners of its data product,
 * or else of its domain, or else of the nearest domain above that.
 */
export function createStandInFinder(
  store: AspectStore,
  directory: Directory,
): (urns: readonly string[]) => StandIns {
  const productsOf = new Map<string, string[]>();
  for (const [urn, { dataProductProperties, status }] of store.entities) {
    if (!dataProductProperties || status?.removed) continue;
    for (const { destinationUrn } of dataProductProperties.assets ?? [])
      append(productsOf, destinationUrn, urn);
  }

  const ownersOf = memoize((holder: string): Owner[] => {
    const { ownership, status } = store.get(holder);
    const noun = entityTypeOf(holder) === 'domain' ? 'domain' : 'data product';
    const entries = (status?.removed ? [] : (ownership?.owners ?? [])).filter(
      ({ owner }) => owner !== SYSTEM_USER && canAnswer(directory.owner(null)(owner)),
    );
    const role = firstRoleOf(entries);
    return entries
      .filter((entry) => role !== null && roleOf(entry) === role)
      .map(({ owner }) => ({
        ...directory.owner(role)(owner),
        standsInAs: `${role} of the ${noun} ${directory.nameOf(holder)}`,
      }));
  });
  const domainsOf = (urn: string): string[] | null | undefined => store.get(urn).domains?.domains;
  const parentOf = (domain: string): string[] =>
    [store.get(domain).domainProperties?.parentDomain ?? []].flat();

  return (urns) => {
    const products = gather(urns, (urn) => productsOf.get(urn)).toSorted();
    const seen = new Set<string>();
    let isUnreadable = false;
    const domains = gather([...urns, ...products], domainsOf);
    for (let level = products.length > 0 ? products : domains; level.length > 0; ) {
      isUnreadable ||= level.some((holder) => store.unreadable.get(holder)?.has('ownership'));
      const owners = uniqueBy(level.flatMap(ownersOf), ({ urn }) => urn);
      if (owners.length > 0) return { owners, isUnreadable };
      for (const holder of level) seen.add(holder);
      level = (level === products ? domains : gather(level, parentOf)).filter((urn) => !seen.has(urn));
    }
    return { owners: NONE, isUnreadable };
  };
}

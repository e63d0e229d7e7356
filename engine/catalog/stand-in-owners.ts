import { append, gather, memoize, NONE, uniqueBy } from '@/engine/base/collections';
import type { Aspect } from './aspects/schemas';
import type { AspectStore } from './aspects/store';
import { entityTypeOf, idOf } from './aspects/urn';
import { canAnswer } from './asset-summary';
import type { Directory } from './directory';
import type { Owner } from './types';

type Entry = NonNullable<Aspect<'ownership'>['owners']>[number];

/** The types of owner that stand in, the first choice first. Any other type, or none, is a plain owner. */
const ROLES = ['technical owner', 'data steward', 'business owner', 'owner'];
/** They follow an asset, and do not answer for it. */
const ONLOOKERS = new Set(['consumer', 'stakeholder']);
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
      ({ owner }) => owner !== SYSTEM_USER && canAnswer(directory.owner(owner)),
    );
    const role = ROLES.find((wanted) => entries.some((entry) => roleOf(entry) === wanted));
    return entries
      .filter((entry) => roleOf(entry) === role)
      .map(({ owner }) => ({
        ...directory.owner(owner),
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

/** `typeUrn` has replaced `type`, which is then often NONE. */
function roleOf({ type, typeUrn }: Entry): string | null {
  const id = typeUrn ? idOf(typeUrn).replace(/^__system__/, '') : (type ?? '');
  const role = id.toLowerCase().replaceAll('_', ' ');
  if (ONLOOKERS.has(role)) return null;
  return ROLES.includes(role) ? role : 'owner';
}

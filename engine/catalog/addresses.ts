import { append, NONE, unique } from '@/engine/base/collections';
import type { AspectStore } from './aspects/store';
import { decodePart, entityTypeOf, idOf } from './aspects/urn';

const ADDRESS = /^[^\s@<>,;"()]+@[^\s@<>,;"()]+\.[^\s@<>,;"()]+$/;
const MAX_ADDRESS_LENGTH = 254;

/** An email address in lower case, from a text that is one, or that is a name with one in angle brackets. */
export function addressIn(text: string): string | null {
  if (text.length > 2 * MAX_ADDRESS_LENGTH) return null;
  const address = (text.match(/<([^<>]*)>\s*$/)?.[1] ?? text).trim().toLowerCase();
  return address.length <= MAX_ADDRESS_LENGTH && ADDRESS.test(address) ? address : null;
}

/**
 * The addresses of a user or a group, the likeliest first: what they entered themselves, what was ingested,
 * and their id, which single sign-on and dbt often make of an address.
 */
export function addressesOf(store: AspectStore, urn: string): readonly string[] {
  const { corpUserEditableInfo, corpUserInfo, corpGroupEditableInfo, corpGroupInfo } = store.get(urn);
  const stated = [corpUserEditableInfo, corpUserInfo, corpGroupEditableInfo, corpGroupInfo];
  const texts = [...stated.map((info) => info?.email), decodePart(idOf(urn))];
  const addresses = texts.flatMap((text) => (text && addressIn(text)) || []);
  return addresses.length > 0 ? unique(addresses) : NONE;
}

/**
 * The addresses of the active members of some groups, by the group's URN. DataHub keeps membership on the user,
 * in one aspect for ingested groups and another for its own. Older sources list the members on the group.
 */
export function membersOfGroups(store: AspectStore, groups: ReadonlySet<string>): Record<string, string[]> {
  if (groups.size === 0) return {};
  const users = new Map([...groups].map((urn) => [urn, [...(store.get(urn).corpGroupInfo?.members ?? [])]]));
  for (const [urn, { groupMembership, nativeGroupMembership }] of store.entities) {
    if (!groupMembership && !nativeGroupMembership) continue;
    for (const group of [...(groupMembership?.groups ?? []), ...(nativeGroupMembership?.nativeGroups ?? [])])
      if (groups.has(group)) append(users, group, urn);
  }
  const isActive = (urn: string): boolean => {
    const { status, corpUserStatus } = store.get(urn);
    return entityTypeOf(urn) === 'corpuser' && !status?.removed && corpUserStatus?.status !== 'SUSPENDED';
  };
  return Object.fromEntries(
    [...users].map(([group, urns]) => [
      group,
      unique(urns.filter(isActive).flatMap((urn) => addressesOf(store, urn))).sort(),
    ]),
  );
}

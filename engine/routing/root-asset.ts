import * as z from 'zod';
import { unique } from '@/engine/base/collections';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { answerableOwners, mention } from '@/engine/catalog/asset-summary';
import { OWNER_ROLES } from '@/engine/catalog/owner-roles';
import type { Asset } from '@/engine/catalog/types';
import { VALUES_OF } from '@/engine/privacy/places';

/** What routing needs to know of the asset that a finding starts at. */
export const rootAssetSchema = z.object({
  /** The first choice first. */
  owners: z.array(
    z.object({
      urn: z.string(),
      name: z.string(),
      emails: z.array(z.string()),
      /** "technical owner of Postgres orders". */
      capacity: z.string(),
    }),
  ),
  domains: z.array(z.string()),
  platforms: z.array(z.string()),
});

export type RootAsset = z.output<typeof rootAssetSchema>;

export const isGroup = (urn: string): boolean => entityTypeOf(urn) === 'corpGroup';

/** Owners go by role, and in one role a person comes before a group. Those who only follow the asset are left out. */
export function rootAssetOf(asset: Asset | undefined): RootAsset {
  if (!asset) return { owners: [], domains: [], platforms: [] };
  const owners = answerableOwners(asset).toSorted((a, b) => Number(isGroup(a.urn)) - Number(isGroup(b.urn)));
  return {
    owners: OWNER_ROLES.flatMap((role) =>
      owners
        .filter((owner) => owner.role === role)
        .map(({ urn, name, emails, standsInAs }) => ({
          ...{ urn, name, emails: [...emails] },
          capacity: standsInAs ?? `${role} of ${mention(asset)}`,
        })),
    ),
    domains: unique(VALUES_OF.domain(asset)),
    platforms: unique(VALUES_OF.platform(asset)),
  };
}

/** The groups that own any of these assets. */
export function groupsOwning(assets: Iterable<Asset>): Set<string> {
  const owners = new Set<string>();
  for (const asset of assets)
    for (const list of [asset.owners, asset.inheritedOwners]) for (const { urn } of list) owners.add(urn);
  return new Set([...owners].filter(isGroup));
}

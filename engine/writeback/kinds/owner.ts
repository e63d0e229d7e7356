import * as z from 'zod';
import { unique } from '@/engine/base/collections';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import type { Entity } from '@/engine/writeback/entity-view';
import { toEdit } from '@/engine/writeback/privileges';
import { among, call, defineKind, factSchema, mutation, patch } from './kind';

const ROLE = { type: 'TECHNICAL_OWNER', typeUrn: 'urn:li:ownershipType:__system__technical_owner' };

export const owner = defineKind({
  schema: factSchema('owner', { owner: z.string(), name: z.string(), aliases: z.array(z.string()) }),
  editsAnAsset: true,
  key: ({ owner }) => [owner],
  describe: ({ name }, want) => `${want ? 'Add' : 'Remove'} the owner ${name}`,
  reference: ({ owner }) => owner,
  reads: ({ entity, aliases }) => [entity, ...aliases],
  state(fact, view) {
    const owners = [fact.entity, ...fact.aliases].flatMap((urn) => view.get(urn)?.ownership?.owners ?? []);
    const isHeldAsOurs = (view.get(fact.entity)?.ownership?.owners ?? []).some(
      ({ owner, type, typeUrn }) =>
        owner === fact.owner && (typeUrn ? typeUrn === ROLE.typeUrn : type === ROLE.type),
    );
    return { ...among(unique(owners.map(({ owner }) => owner)), fact.owner), isHeldAsOurs };
  },
  aspects({ entity, owner }, want, view) {
    const [path, value] = [['owners', owner, ROLE.type], want && { owner, ...ROLE }];
    if (suitsDefaultKey(view.get(entity))) return [['PATCH', 'ownership', patch(path, value)]];
    const arrayPrimaryKeys = { owners: ['owner', 'type', 'typeUrn'] };
    return [['PATCH', 'ownership', { arrayPrimaryKeys, patch: patch([...path, ROLE.typeUrn], value) }]];
  },
  mutations: {
    addOwners: mutation('addOwners', 'AddOwnersInput'),
    removeOwner: mutation('removeOwner', 'RemoveOwnerInput'),
  },
  need: ({ entity }) => toEdit(entity, 'EDIT_ENTITY_OWNERS'),
  request({ entity: resourceUrn, owner: ownerUrn }, want) {
    const owner = { ownerUrn, ownershipTypeUrn: ROLE.typeUrn };
    // With its type, so that the same person's other roles stay.
    if (!want) return call('removeOwner', { ...owner, resourceUrn });
    const ownerEntityType = entityTypeOf(ownerUrn) === 'corpGroup' ? 'CORP_GROUP' : 'CORP_USER';
    return call('addOwners', { resourceUrn, owners: [{ ...owner, ownerEntityType }] });
  },
});

/**
 * DataHub merges all owners that share a key, and its default key cannot tell one person's custom roles apart.
 * A key with `typeUrn` can, but older servers refuse it where an owner has none.
 */
function suitsDefaultKey(entity: Entity | undefined): boolean {
  const owners = entity?.ownership?.owners ?? [];
  const keys = new Set(owners.map(({ owner, type }) => `${type} ${owner}`));
  return keys.size === owners.length && owners.some(({ typeUrn }) => !typeUrn);
}

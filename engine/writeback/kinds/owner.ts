import * as z from 'zod';
import { unique } from '@/engine/base/collections';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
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
  aspects: ({ owner }, want) => [
    ['PATCH', 'ownership', patch(['owners', owner, ROLE.type], want && { owner, ...ROLE })],
  ],
  mutations: {
    addOwners: mutation('addOwners', 'AddOwnersInput', 'Edit Owners'),
    removeOwner: mutation('removeOwner', 'RemoveOwnerInput', 'Edit Owners'),
  },
  request({ entity: resourceUrn, owner: ownerUrn }, want) {
    const owner = { ownerUrn, ownershipTypeUrn: ROLE.typeUrn };
    // With its type, so that the same person's other roles stay.
    if (!want) return call('removeOwner', { ...owner, resourceUrn });
    const ownerEntityType = entityTypeOf(ownerUrn) === 'corpGroup' ? 'CORP_GROUP' : 'CORP_USER';
    return call('addOwners', { resourceUrn, owners: [{ ...owner, ownerEntityType }] });
  },
});

import { entityTypeOf, idOf } from '@/engine/catalog/aspects/urn';
import { type Change, type FactOf, isTag } from '@/engine/writeback/change';
import { entityTypeUrn, ML_TYPES } from '@/engine/writeback/entity-types';
import type { EntityView } from '@/engine/writeback/entity-view';
import { asWholeAspects } from '@/engine/writeback/overlay';
import {
  type ChangeRecord,
  DOCUMENT_TYPE,
  PROPERTY_SHAPE,
  recordsOf,
  WITHDRAWN,
} from '@/engine/writeback/records';
import { OWNERSHIP, propertyValuesAfter } from '@/engine/writeback/state';
import type { Mutation } from '@/server/sources/datahub/operations';

export type DataHubRequest = { operation: Mutation; variables: object } | { records: ChangeRecord[] };

const call = (operation: Mutation, input: object): DataHubRequest => ({ operation, variables: { input } });

/** The requests that make a change. Each may be sent twice without harm. */
export function requestsFor(change: Change, view: EntityView, time: number): DataHubRequest[] {
  const { fact, want } = change;
  const { entity } = fact;
  const asAspects = (): DataHubRequest[] => [{ records: recordsOf(change, view, time) }];
  switch (fact.kind) {
    case 'label': {
      const fields = view.get(entity)?.schemaMetadata?.fields;
      const isGone = fact.path !== null && fields?.every(({ fieldPath }) => fieldPath !== fact.path);
      // The mutations refuse a column that has left the schema, though its labels stay behind.
      return [isGone && !want ? { records: asWholeAspects(change, view, time) } : labelRequest(fact, want)];
    }
    case 'owner': {
      const owner = { ownerUrn: fact.owner, ownershipTypeUrn: OWNERSHIP.typeUrn };
      // With its type, so that the same person's other roles stay.
      if (!want) return [call('removeOwner', { ...owner, resourceUrn: entity })];
      const ownerEntityType = entityTypeOf(fact.owner) === 'corpGroup' ? 'CORP_GROUP' : 'CORP_USER';
      return [call('addOwners', { resourceUrn: entity, owners: [{ ...owner, ownerEntityType }] })];
    }
    case 'property': {
      const values = propertyValuesAfter({ ...change, fact }, view).map((stringValue) => ({ stringValue }));
      if (values.length === 0)
        return [call('removeProperties', { assetUrn: entity, structuredPropertyUrns: [fact.property] })];
      const structuredPropertyInputParams = [{ structuredPropertyUrn: fact.property, values }];
      return [call('upsertProperties', { assetUrn: entity, structuredPropertyInputParams })];
    }
    case 'deprecation': {
      const { note, replacement } = fact;
      return [
        call('updateDeprecation', { urn: entity, deprecated: want, ...(want && { note, replacement }) }),
      ];
    }
    case 'link':
      // `addLink` fails when it is repeated.
      return [
        call(want ? 'upsertLink' : 'removeLink', {
          resourceUrn: entity,
          linkUrl: fact.url,
          label: fact.text,
        }),
      ];
    case 'incident': {
      // `raiseIncident` makes a new incident on every call, so ours is written at a URN of our choosing.
      if (!view.get(entity)?.incidentInfo) return asAspects();
      // Once it exists only its status is set, since a person may have edited the rest.
      const input = want ? { state: 'ACTIVE' } : { state: 'RESOLVED', message: fact.resolution ?? WITHDRAWN };
      return [{ operation: 'updateIncidentStatus', variables: { urn: entity, input } }];
    }
    case 'document': {
      if (!want) return [{ operation: 'deleteDocument', variables: { urn: entity } }];
      if (view.get(entity)?.documentInfo) return [call('setSoftDeleted', { urns: [entity], deleted: false })];
      const { title, text, assets: relatedAssets } = fact;
      const shape = { subType: fact.subtype ?? DOCUMENT_TYPE, state: 'PUBLISHED' };
      return [
        call('createDocument', { id: idOf(entity), title, contents: { text }, relatedAssets, ...shape }),
      ];
    }
    case 'tag-definition':
      // Without `id` the tag's URN would be a UUID.
      return [call('createTag', { id: idOf(entity), name: fact.name, description: fact.text })];
    case 'property-definition': {
      if (view.get(entity)?.propertyDefinition)
        return [call('updateProperty', { urn: entity, newEntityTypes: ML_TYPES.map(entityTypeUrn) })];
      const naming = { id: idOf(entity), qualifiedName: idOf(entity), displayName: fact.name };
      return [call('createProperty', { ...naming, description: fact.text, ...PROPERTY_SHAPE })];
    }
    case 'contract-entry':
      // `upsertDataContract` would drop the contract's raw text, and may find its URN too late.
      return [{ records: asWholeAspects(change, view, time) }];
    case 'clause':
    case 'contract-result':
    case 'scan-record':
    case 'stored-policy':
      return asAspects();
  }
}

/** One call for each column: over several columns of a dataset, `batchAddTags` keeps only the last. */
function labelRequest({ entity, path, label }: FactOf<'label'>, want: boolean): DataHubRequest {
  const spot = {
    resourceUrn: entity,
    ...(path !== null && { subResourceType: 'DATASET_FIELD', subResource: path }),
  };
  if (isTag(label))
    return want
      ? call('addTags', { ...spot, tagUrns: [label] })
      : call('removeTag', { ...spot, tagUrn: label });
  return want
    ? call('addTerms', { ...spot, termUrns: [label] })
    : call('removeTerm', { ...spot, termUrn: label });
}

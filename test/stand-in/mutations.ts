// The stand-in's mutations, written from a reading of DataHub's source. Each trap is named where it is reproduced.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { GraphQLError } from 'graphql';
import { incidentRefusal } from './entity-writes';
import { typeOf } from './store';

const TYPES = `
  enum SubResourceType { DATASET_FIELD }
  enum OwnerEntityType { CORP_USER CORP_GROUP }
  enum PropertyCardinality { SINGLE MULTIPLE }
  enum IncidentState { ACTIVE RESOLVED }
  enum DocumentState { PUBLISHED UNPUBLISHED }
  input CreateTagInput { id: String, name: String!, description: String }
  input AddTagsInput { tagUrns: [String!]!, resourceUrn: String!, subResourceType: SubResourceType, subResource: String }
  input AddTermsInput { termUrns: [String!]!, resourceUrn: String!, subResourceType: SubResourceType, subResource: String }
  input TagAssociationInput { tagUrn: String!, resourceUrn: String!, subResourceType: SubResourceType, subResource: String }
  input TermAssociationInput { termUrn: String!, resourceUrn: String!, subResourceType: SubResourceType, subResource: String }
  input ResourceRefInput { resourceUrn: String!, subResourceType: SubResourceType, subResource: String }
  input BatchAddTagsInput { tagUrns: [String!]!, resources: [ResourceRefInput!]! }
  input OwnerInput { ownerUrn: String!, ownerEntityType: OwnerEntityType!, ownershipTypeUrn: String }
  input AddOwnersInput { owners: [OwnerInput!]!, resourceUrn: String! }
  input RemoveOwnerInput { ownerUrn: String!, ownershipTypeUrn: String, resourceUrn: String! }
  input CreateStructuredPropertyInput {
    id: String, qualifiedName: String, displayName: String, description: String,
    valueType: String!, cardinality: PropertyCardinality, entityTypes: [String!]! }
  input UpdateStructuredPropertyInput { urn: String!, newEntityTypes: [String!] }
  input PropertyValueInput { stringValue: String }
  input StructuredPropertyInputParams { structuredPropertyUrn: String!, values: [PropertyValueInput!]! }
  input UpsertStructuredPropertiesInput { assetUrn: String!, structuredPropertyInputParams: [StructuredPropertyInputParams!]! }
  input RemoveStructuredPropertiesInput { assetUrn: String!, structuredPropertyUrns: [String!]! }
  input UpdateDeprecationInput { urn: String!, subResource: String, deprecated: Boolean!, note: String, replacement: String }
  input AddLinkInput { linkUrl: String!, label: String!, resourceUrn: String! }
  input UpsertLinkInput { linkUrl: String!, label: String!, resourceUrn: String! }
  input RemoveLinkInput { linkUrl: String!, label: String, resourceUrn: String! }
  input RaiseIncidentInput { title: String, resourceUrn: String! }
  input IncidentStatusInput { state: IncidentState!, message: String }
  input DocumentContentInput { text: String! }
  input DocumentSettingsInput { showInGlobalContext: Boolean }
  input CreateDocumentInput {
    id: String, subType: String, title: String, state: DocumentState, contents: DocumentContentInput!, relatedAssets: [String!],
    settings: DocumentSettingsInput }
  input BatchUpdateSoftDeletedInput { urns: [String!]!, deleted: Boolean! }
  type Written { urn: String }
  type Mutation {
    createTag(input: CreateTagInput!): String
    addTags(input: AddTagsInput!): Boolean
    batchAddTags(input: BatchAddTagsInput!): Boolean
    removeTag(input: TagAssociationInput!): Boolean
    addTerms(input: AddTermsInput!): Boolean
    removeTerm(input: TermAssociationInput!): Boolean
    addOwners(input: AddOwnersInput!): Boolean
    removeOwner(input: RemoveOwnerInput!): Boolean
    createStructuredProperty(input: CreateStructuredPropertyInput!): Written!
    updateStructuredProperty(input: UpdateStructuredPropertyInput!): Written!
    upsertStructuredProperties(input: UpsertStructuredPropertiesInput!): Written!
    removeStructuredProperties(input: RemoveStructuredPropertiesInput!): Written!
    updateDeprecation(input: UpdateDeprecationInput!): Boolean
    addLink(input: AddLinkInput!): Boolean
    upsertLink(input: UpsertLinkInput!): Boolean
    removeLink(input: RemoveLinkInput!): Boolean
    raiseIncident(input: RaiseIncidentInput!): String
    updateIncidentStatus(urn: String!, input: IncidentStatusInput!): Boolean
    createDocument(input: CreateDocumentInput!): String!
    deleteDocument(urn: String!): Boolean!
    batchUpdateSoftDeleted(input: BatchUpdateSoftDeletedInput!): Boolean
  }`;

const LABELS = { tag: ['globalTags', 'tags', 'tag'], glossaryTerm: ['glossaryTerms', 'terms', 'urn'] };

function refuse(message, code = 400) {
  throw new GraphQLError(message, { extensions: { code } });
}

export function mutations({ store, version, front, standIn: { delays } }) {
  const isRecent = front !== 'cloud' && version >= 'v1.7';
  const editing = new Set();

  /** Reads a whole aspect, edits it and writes it back with no version check, so of two at once one is lost. */
  async function edit(urn, name, change) {
    if (!store.get(urn)) refuse(`Failed to update resource with urn ${urn}. Entity does not exist.`);
    // From 1.7 such a clash may come back as an error to retry.
    if (isRecent && editing.has(urn)) refuse('Transaction conflict', 503);
    editing.add(urn);
    const aspect = structuredClone(store.get(urn)[name] ?? {});
    await sleep(delays.edit);
    editing.delete(urn);
    store.put(urn, name, change(aspect) ?? aspect);
    return true;
  }

  function editLabels({ resourceUrn, subResource }, labels, isAdded) {
    const [name, list, key] = LABELS[typeOf(labels[0])];
    const missing = isAdded && labels.find((label) => !store.get(label));
    if (missing) refuse(`Failed to validate label with urn ${missing}. Urn does not exist.`);
    const change = (holder) => {
      const others = (holder[list] ?? []).filter((member) => !labels.includes(member[key]));
      return {
        ...holder,
        [list]: isAdded ? [...others, ...labels.map((label) => ({ [key]: label }))] : others,
      };
    };
    if (!subResource) return edit(resourceUrn, name, change);
    // The path must be the schema's own: not reduced, not encoded, and in its letter case.
    if (!store.get(resourceUrn)?.schemaMetadata?.fields.some(({ fieldPath }) => fieldPath === subResource))
      refuse(
        `Failed to update resource with urn ${resourceUrn}. ${subResource} does not exist in the datasets schema.`,
      );
    return edit(resourceUrn, 'editableSchemaMetadata', (aspect) => {
      aspect.editableSchemaFieldInfo ??= [];
      const fields = aspect.editableSchemaFieldInfo;
      if (!fields.some(({ fieldPath }) => fieldPath === subResource)) fields.push({ fieldPath: subResource });
      const field = fields.find(({ fieldPath }) => fieldPath === subResource);
      field[name] = change(field[name] ?? {});
    });
  }

  /** A link is its URL and its label together, and without a label every link of that URL goes. */
  function editLinks({ resourceUrn, linkUrl, label }, isAdded) {
    return edit(resourceUrn, 'institutionalMemory', ({ elements = [] }) => ({
      elements: [
        ...elements.filter(({ url, description }) => url !== linkUrl || (label && description !== label)),
        ...(isAdded ? [{ url: linkUrl, description: label }] : []),
      ],
    }));
  }

  function checkProperty(assetUrn, { structuredPropertyUrn: urn, values }) {
    const definition = store.get(urn)?.propertyDefinition;
    // That a definition does not exist may be cached for minutes.
    if (!definition || store.ageOf(urn) < delays.definition)
      refuse(`Unexpected null value found for ${urn} Structured Property Definition.`);
    if (definition.cardinality !== 'MULTIPLE' && values.length > 1)
      refuse(`Property: ${urn} has cardinality 1.`);
    if (!definition.entityTypes.includes(`urn:li:entityType:datahub.${typeOf(assetUrn)}`))
      refuse(`Property: ${urn} is not for this type of entity.`);
  }

  const Mutation = {
    createTag({ input: { id = randomUUID(), ...properties } }) {
      if (store.get(`urn:li:tag:${id}`)) refuse('This Tag already exists!');
      store.put(`urn:li:tag:${id}`, 'tagProperties', properties);
      return `urn:li:tag:${id}`;
    },
    addTags: ({ input }) => editLabels(input, input.tagUrns, true),
    removeTag: ({ input }) => editLabels(input, [input.tagUrn], false),
    addTerms: ({ input }) => editLabels(input, input.termUrns, true),
    removeTerm: ({ input }) => editLabels(input, [input.termUrn], false),
    async batchAddTags({ input: { tagUrns, resources } }) {
      // Over several columns of one dataset, only the last is kept.
      for (const resource of new Map(resources.map((one) => [one.resourceUrn, one])).values())
        await editLabels(resource, tagUrns, true);
      return true;
    },
    addOwners({ input: { resourceUrn, owners } }) {
      for (const { ownerUrn, ownershipTypeUrn } of owners) {
        if (!store.get(ownerUrn)) refuse(`Owner with urn ${ownerUrn} does not exist.`);
        // The schema calls it optional.
        if (!ownershipTypeUrn) refuse('Expected either type or ownershipTypeUrn to be specified.');
      }
      const added = owners.map((one) => ({
        owner: one.ownerUrn,
        type: 'NONE',
        typeUrn: one.ownershipTypeUrn,
      }));
      const isAdded = ({ owner, typeUrn }) =>
        added.some((one) => one.owner === owner && one.typeUrn === typeUrn);
      return edit(resourceUrn, 'ownership', (aspect) => ({
        ...aspect,
        owners: [...(aspect.owners ?? []).filter((one) => !isAdded(one)), ...added],
      }));
    },
    // Without a type, every role of that owner goes.
    removeOwner: ({ input: { resourceUrn, ownerUrn, ownershipTypeUrn } }) =>
      edit(resourceUrn, 'ownership', (aspect) => ({
        ...aspect,
        owners: (aspect.owners ?? []).filter(
          ({ owner, typeUrn }) => owner !== ownerUrn || (ownershipTypeUrn && typeUrn !== ownershipTypeUrn),
        ),
      })),
    createStructuredProperty({ input: { id, ...definition } }) {
      const urn = `urn:li:structuredProperty:${definition.qualifiedName}`;
      if (id && id !== definition.qualifiedName) refuse('Qualified name and ID must match.');
      if (store.get(urn)) refuse('A structured property already exists with this urn');
      if (isRecent && store.urns().some((other) => other.replaceAll('.', '_') === urn.replaceAll('.', '_')))
        refuse('Its name collides with that of another structured property.');
      store.put(urn, 'propertyDefinition', definition);
      return { urn };
    },
    updateStructuredProperty: ({ input: { urn, newEntityTypes } }) =>
      edit(urn, 'propertyDefinition', (definition) => ({
        ...definition,
        entityTypes: [...new Set([...definition.entityTypes, ...newEntityTypes])],
      })),
    upsertStructuredProperties({ input: { assetUrn, structuredPropertyInputParams: given } }) {
      for (const one of given) checkProperty(assetUrn, one);
      // Any schemaField URN is accepted, typos included.
      if (typeOf(assetUrn) === 'schemaField' && !store.get(assetUrn))
        store.put(assetUrn, 'structuredProperties', {});
      // The values of a named property are replaced, not added to.
      const added = given.map(({ structuredPropertyUrn, values }) => ({
        propertyUrn: structuredPropertyUrn,
        values: values.map(({ stringValue }) => ({ string: stringValue })),
      }));
      return edit(assetUrn, 'structuredProperties', ({ properties = [] }) => ({
        properties: [
          ...properties.filter((old) => !added.some((one) => one.propertyUrn === old.propertyUrn)),
          ...added,
        ],
      }));
    },
    removeStructuredProperties: ({ input: { assetUrn, structuredPropertyUrns } }) =>
      edit(assetUrn, 'structuredProperties', ({ properties = [] }) => ({
        properties: properties.filter(({ propertyUrn }) => !structuredPropertyUrns.includes(propertyUrn)),
      })),
    // `subResource` is ignored, so the whole dataset is deprecated, and a field that is left out is cleared.
    updateDeprecation: ({ input: { urn, deprecated, note = '', replacement } }) =>
      edit(urn, 'deprecation', () => ({ deprecated, note, replacement })),
    addLink({ input }) {
      const links = store.get(input.resourceUrn)?.institutionalMemory?.elements ?? [];
      if (links.some(({ url, description }) => url === input.linkUrl && description === input.label))
        refuse('The link with this url and label already exists');
      return editLinks(input, true);
    },
    upsertLink: ({ input }) => editLinks(input, true),
    removeLink: ({ input }) => editLinks(input, false),
    raiseIncident({ input: { title, resourceUrn } }) {
      const refusal = incidentRefusal(resourceUrn, { version, front });
      if (refusal) refuse(refusal);
      // Every call makes a new one.
      const urn = `urn:li:incident:${randomUUID()}`;
      store.put(urn, 'incidentInfo', { title, entities: [resourceUrn], status: { state: 'ACTIVE' } });
      return urn;
    },
    updateIncidentStatus({ urn, input }) {
      if (!store.get(urn)) refuse('Failed to update incident. Incident does not exist.', 404);
      return edit(urn, 'incidentInfo', (aspect) => ({ ...aspect, status: { ...input } }));
    },
    createDocument({
      input: {
        id = randomUUID(),
        title,
        subType,
        state = 'UNPUBLISHED',
        contents,
        relatedAssets = [],
        settings,
      },
    }) {
      const urn = `urn:li:document:${id}`;
      if (store.get(urn)) refuse(`Document with ID ${id} already exists`);
      if (relatedAssets.some((asset) => typeOf(asset) === 'schemaField'))
        refuse('That is not a valid destination.');
      store.put(urn, 'documentInfo', { title, status: { state }, contents: { ...contents }, relatedAssets });
      // By default it is listed in everybody's sidebar.
      store.put(urn, 'documentSettings', { showInGlobalContext: true, ...settings });
      if (subType) store.put(urn, 'subTypes', { typeNames: [subType] });
      return urn;
    },
    deleteDocument: ({ urn }) => edit(urn, 'status', () => ({ removed: true })),
    async batchUpdateSoftDeleted({ input: { urns, deleted } }) {
      for (const urn of urns) await edit(urn, 'status', () => ({ removed: deleted }));
      return true;
    },
  };

  return { types: TYPES, resolvers: { Mutation } };
}

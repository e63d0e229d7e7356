const withInput = (field: string, inputType: string, selection = ''): string =>
  `mutation Lineament_${field}($input: ${inputType}!) { ${field}(input: $input) ${selection} }`;

const PROPERTIES = '{ __typename }';

/** Each with the privilege that it needs, in the words of DataHub's policy editor. */
export const MUTATIONS = {
  createTag: [withInput('createTag', 'CreateTagInput'), 'Create Tags'],
  addTags: [withInput('addTags', 'AddTagsInput'), 'Edit Tags and Edit Dataset Column Tags'],
  removeTag: [withInput('removeTag', 'TagAssociationInput'), 'Edit Tags and Edit Dataset Column Tags'],
  addTerms: [
    withInput('addTerms', 'AddTermsInput'),
    'Edit Glossary Terms and Edit Dataset Column Glossary Terms',
  ],
  removeTerm: [
    withInput('removeTerm', 'TermAssociationInput'),
    'Edit Glossary Terms and Edit Dataset Column Glossary Terms',
  ],
  addOwners: [withInput('addOwners', 'AddOwnersInput'), 'Edit Owners'],
  removeOwner: [withInput('removeOwner', 'RemoveOwnerInput'), 'Edit Owners'],
  createProperty: [
    withInput('createStructuredProperty', 'CreateStructuredPropertyInput', '{ urn }'),
    'Manage Structured Properties',
  ],
  updateProperty: [
    withInput('updateStructuredProperty', 'UpdateStructuredPropertyInput', '{ urn }'),
    'Manage Structured Properties',
  ],
  upsertProperties: [
    withInput('upsertStructuredProperties', 'UpsertStructuredPropertiesInput', PROPERTIES),
    'Edit Properties',
  ],
  removeProperties: [
    withInput('removeStructuredProperties', 'RemoveStructuredPropertiesInput', PROPERTIES),
    'Edit Properties',
  ],
  updateDeprecation: [withInput('updateDeprecation', 'UpdateDeprecationInput'), 'Edit Deprecation'],
  upsertLink: [withInput('upsertLink', 'UpsertLinkInput'), 'Edit Links'],
  removeLink: [withInput('removeLink', 'RemoveLinkInput'), 'Edit Links'],
  updateIncidentStatus: [
    'mutation Lineament_updateIncidentStatus($urn: String!, $input: IncidentStatusInput!) { updateIncidentStatus(urn: $urn, input: $input) }',
    'Edit Incidents',
  ],
  createDocument: [withInput('createDocument', 'CreateDocumentInput'), 'Manage Documents'],
  deleteDocument: [
    'mutation Lineament_deleteDocument($urn: String!) { deleteDocument(urn: $urn) }',
    'Manage Documents',
  ],
  setSoftDeleted: [withInput('batchUpdateSoftDeleted', 'BatchUpdateSoftDeletedInput'), 'Delete'],
} as const satisfies Record<string, readonly [document: string, privilege: string]>;

export type Mutation = keyof typeof MUTATIONS;

export const WHO_AM_I = 'query LineamentWhoAmI { me { corpUser { urn username } } }';

export const CONTRACT_OF =
  'query LineamentContractOf($urn: String!) { dataset(urn: $urn) { contract { urn } } }';

/** Every GraphQL operation that Lineament sends. The conformance suite validates each against DataHub's schemas. */
export const OPERATIONS: Record<string, string> = {
  whoAmI: WHO_AM_I,
  contractOf: CONTRACT_OF,
  ...Object.fromEntries(Object.entries(MUTATIONS).map(([name, [document]]) => [name, document])),
};

// DataHub's default roles, and what each request asks of them.
import { GraphQLError } from 'graphql';
import { typeOf } from './store';

const READER = ['VIEW_ENTITY_PAGE', 'VIEW_DATASET_OPERATIONS', 'VIEW_DATASET_USAGE', 'VIEW_DATASET_PROFILE'];
const EDITOR = [
  ...READER,
  ...['MANAGE_TAGS', 'MANAGE_DOCUMENTS', 'MANAGE_STRUCTURED_PROPERTIES'],
  ...[
    'EDIT_ENTITY_TAGS',
    'EDIT_ENTITY_GLOSSARY_TERMS',
    'EDIT_DATASET_COL_TAGS',
    'EDIT_DATASET_COL_GLOSSARY_TERMS',
  ],
  ...['EDIT_ENTITY_DOC_LINKS', 'EDIT_DEPRECATION_PRIVILEGE', 'EDIT_ENTITY_PROPERTIES'],
  ...['EDIT_ENTITY_INCIDENTS', 'EDIT_ENTITY_ASSERTIONS'],
];
const EDITORS_TYPES = [
  'dataset',
  'chart',
  'dashboard',
  'dataFlow',
  'dataJob',
  'dataProcessInstance',
  'tag',
  'document',
];

/** Each gives the privileges on an entity. Set `standIn.role` to one of these, or to a policy of your own. */
export const ROLES = {
  Admin: () => [...EDITOR, 'EDIT_ENTITY_OWNERS', 'EDIT_ENTITY', 'DELETE_ENTITY'],
  // Not on incidents, assertions, data contracts or anything of ML.
  Editor: (urn) => (EDITORS_TYPES.includes(typeOf(urn)) ? [...EDITOR, 'EDIT_ENTITY'] : EDITOR),
  Reader: () => READER,
};

/** The entity that a mutation is checked on, and the privileges of which any will do. */
function needOf(mutation, { urn, input }, store) {
  const onAsset = (privilege) => [input.resourceUrn ?? input.assetUrn ?? input.urn, privilege, 'EDIT_ENTITY'];
  const isColumn = Boolean(input?.subResource);
  if (mutation === 'createTag') return ['urn:li:tag:', 'CREATE_TAGS', 'MANAGE_TAGS'];
  if (mutation === 'batchUpdateSoftDeleted') return [input.urns[0], 'DELETE_ENTITY'];
  if (mutation === 'updateIncidentStatus')
    return [store.get(urn)?.incidentInfo.entities[0] ?? urn, 'EDIT_ENTITY_INCIDENTS', 'EDIT_ENTITY'];
  if (/Document$/.test(mutation)) return ['urn:li:document:', 'MANAGE_DOCUMENTS'];
  if (/StructuredProperty$/.test(mutation))
    return ['urn:li:structuredProperty:', 'MANAGE_STRUCTURED_PROPERTIES'];
  if (/Properties$/.test(mutation)) return onAsset('EDIT_ENTITY_PROPERTIES');
  if (/Tags?$/.test(mutation)) return onAsset(isColumn ? 'EDIT_DATASET_COL_TAGS' : 'EDIT_ENTITY_TAGS');
  if (/Terms?$/.test(mutation))
    return onAsset(isColumn ? 'EDIT_DATASET_COL_GLOSSARY_TERMS' : 'EDIT_ENTITY_GLOSSARY_TERMS');
  if (/Owners?$/.test(mutation)) return onAsset('EDIT_ENTITY_OWNERS');
  if (/Link$/.test(mutation)) return onAsset('EDIT_ENTITY_DOC_LINKS');
  return onAsset(mutation === 'raiseIncident' ? 'EDIT_ENTITY_INCIDENTS' : 'EDIT_DEPRECATION_PRIVILEGE');
}

export function unauthorized() {
  return new GraphQLError('Unauthorized to perform this action. Please contact your DataHub administrator.', {
    extensions: { code: 403, type: 'UNAUTHORIZED' },
  });
}

export function authorizeMutation({ store, holds }, mutation, args) {
  const [urn, ...anyOf] = needOf(mutation, args, store);
  if (!anyOf.some((privilege) => holds(privilege, urn))) throw unauthorized();
}

export function privileges({ standIn, user, front }) {
  function getGrantedPrivileges({ input: { actorUrn, resourceSpec } }) {
    if (actorUrn !== user) throw unauthorized();
    // The system's user may do anything, but this lists only what policies give it.
    const role = front === 'quickstart-gms' ? ROLES.Reader : standIn.role;
    return { privileges: role(resourceSpec?.resourceUrn ?? '').filter((one) => !standIn.denied.has(one)) };
  }

  return {
    types: `
      input ResourceSpec { resourceType: String!, resourceUrn: String! }
      input GetGrantedPrivilegesInput { actorUrn: String!, resourceSpec: ResourceSpec }
      type Privileges { privileges: [String!]! }
      extend type Query { getGrantedPrivileges(input: GetGrantedPrivilegesInput!): Privileges }`,
    resolvers: { Query: { getGrantedPrivileges } },
  };
}

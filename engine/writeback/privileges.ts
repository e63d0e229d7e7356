import { entityTypeOf } from '@/engine/catalog/aspects/urn';

/** DataHub's ids, with the names in its policy editor. */
const ON_ENTITIES = {
  CREATE_ENTITY: 'Create Entity',
  DELETE_ENTITY: 'Delete',
  EDIT_DATASET_COL_GLOSSARY_TERMS: 'Edit Dataset Column Glossary Terms',
  EDIT_DATASET_COL_TAGS: 'Edit Dataset Column Tags',
  EDIT_DEPRECATION_PRIVILEGE: 'Edit Deprecation',
  EDIT_ENTITY: 'Edit Entity',
  EDIT_ENTITY_DOC_LINKS: 'Edit Links',
  EDIT_ENTITY_GLOSSARY_TERMS: 'Edit Glossary Terms',
  EDIT_ENTITY_INCIDENTS: 'Edit Incidents',
  EDIT_ENTITY_OWNERS: 'Edit Owners',
  EDIT_ENTITY_PROPERTIES: 'Edit Properties',
  EDIT_ENTITY_TAGS: 'Edit Tags',
  VIEW_DATASET_OPERATIONS: 'View Dataset Operations',
  VIEW_DATASET_PROFILE: 'View Dataset Profile',
  VIEW_DATASET_USAGE: 'View Dataset Usage',
};

const ON_THE_PLATFORM = {
  CREATE_TAGS: 'Create Tags',
  MANAGE_DOCUMENTS: 'Manage Documents',
  MANAGE_STRUCTURED_PROPERTIES: 'Manage Structured Properties',
  MANAGE_TAGS: 'Manage Tags',
};

const NAMES = { ...ON_ENTITIES, ...ON_THE_PLATFORM };

const PLURALS = new Map<string | null, string>([
  ['dataContract', 'data contracts'],
  ['dataJob', 'jobs'],
  ['dataProcessInstance', 'process instances'],
  ['mlFeature', 'ML features'],
  ['mlModel', 'ML models'],
  ['mlModelDeployment', 'ML deployments'],
  ['mlPrimaryKey', 'ML primary keys'],
  ['schemaField', 'schema fields'],
]);

export type Privilege = keyof typeof NAMES;

/** What DataHub asks of the token's user for one request. */
export interface Need {
  urn: string;
  /** The first is the one to recommend. */
  anyOf: [Privilege, ...Privilege[]];
}

/** Edit Entity stands in for each privilege that edits one part of an entity. */
export function toEdit(urn: string, part: Privilege): Need {
  return { urn, anyOf: [part, 'EDIT_ENTITY'] };
}

/** OpenAPI looks only at the written entity itself, so Edit Incidents on a dataset does not count there. */
export function toReplaceAspects(urn: string, isNew: boolean): Need {
  return { urn, anyOf: isNew ? ['EDIT_ENTITY', 'CREATE_ENTITY'] : ['EDIT_ENTITY'] };
}

/** "Edit Owners on ML models" */
export function describeNeed({ urn, anyOf: [privilege] }: Need): string {
  if (privilege in ON_THE_PLATFORM) return NAMES[privilege];
  const type = entityTypeOf(urn);
  return `${NAMES[privilege]} on ${PLURALS.get(type) ?? `${type}s`}`;
}

import { isRecord } from '@/engine/base/collections';
import { encodePart } from './urn';

const PLATFORM_KEY = ['platform', 'name', 'origin'];

/** The fields of each key aspect, in the order in which they make up the URN. */
const KEY_FIELDS = new Map<string, readonly string[]>([
  ['dataset', PLATFORM_KEY],
  // Not DataHub's: an ephemeral model of a dbt project that was read directly.
  ['dbtEphemeral', PLATFORM_KEY],
  ['schemaField', ['parent', 'fieldPath']],
  ['dataFlow', ['orchestrator', 'flowId', 'cluster']],
  ['dataJob', ['flow', 'jobId']],
  ['dataProcessInstance', ['id']],
  ['query', ['id']],
  ['assertion', ['assertionId']],
  ['dataContract', ['id']],
  ['chart', ['dashboardTool', 'chartId']],
  ['dashboard', ['dashboardTool', 'dashboardId']],
  ['metric', ['platform', 'path', 'id']],
  ['semanticModel', ['platform', 'path', 'id']],
  ['mlFeature', ['featureNamespace', 'name']],
  ['mlPrimaryKey', ['featureNamespace', 'name']],
  ['mlFeatureTable', ['platform', 'name']],
  ['mlModel', PLATFORM_KEY],
  ['mlModelGroup', PLATFORM_KEY],
  ['mlModelDeployment', PLATFORM_KEY],
  ['container', ['guid']],
  ['domain', ['id']],
  ['dataProduct', ['id']],
  ['tag', ['name']],
  ['glossaryTerm', ['name']],
  ['glossaryNode', ['name']],
  ['structuredProperty', ['id']],
  ['corpuser', ['username']],
  ['corpGroup', ['name']],
]);

/** Whether Lineament has any use for entities of this type. */
export function isKnownEntityType(entityType: string): boolean {
  return KEY_FIELDS.has(entityType);
}

export function keyAspectOf(entityType: string): string {
  return entityType === 'corpuser' ? 'corpUserKey' : `${entityType}Key`;
}

export function urnFromKey(entityType: string, key: unknown): string | null {
  const parts = isRecord(key) ? KEY_FIELDS.get(entityType)?.map((field) => key[field]) : undefined;
  if (!parts?.every((part) => typeof part === 'string')) return null;
  const encoded = parts.map((part) => (part.startsWith('urn:li:') ? part : encodePart(part)));
  return `urn:li:${entityType}:${encoded.length === 1 ? encoded[0] : `(${encoded.join(',')})`}`;
}

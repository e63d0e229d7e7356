import { entityTypeOf, idOf } from '@/engine/catalog/aspects/urn';
import { withStoredPolicy } from '@/engine/policy/stored-policy';
import { type AspectWrite, patch } from './aspect-write';
import { type Change, type FactOf, isTag } from './change';
import { clauseWrites, entryWrites, resultWrites } from './contract-records';
import { entityTypeUrn, ML_TYPES, RECORDABLE_TYPES } from './entity-types';
import type { EntityView } from './entity-view';
import { OWNERSHIP, propertyValuesAfter } from './state';

/** A metadata change proposal, as `datahub ingest` reads it from a file. */
export interface ChangeRecord {
  entityType: string;
  entityUrn: string;
  changeType: AspectWrite[0];
  aspectName: string;
  aspect: { json: unknown };
  headers?: Record<string, string>;
}

export const PROPERTY_SHAPE = {
  valueType: 'urn:li:dataType:datahub.string',
  cardinality: 'MULTIPLE',
  entityTypes: RECORDABLE_TYPES.map(entityTypeUrn),
};
export const DOCUMENT_TYPE = 'Finding';
export const WITHDRAWN = 'Withdrawn in Lineament.';

const ACTOR = 'urn:li:corpuser:lineament';

/** A change as aspects. Lists are patched by key, so that what others add to them later survives an ingest. */
export function recordsOf({ fact, want, subject }: Change, view: EntityView, time: number): ChangeRecord[] {
  const stamp = { time, actor: ACTOR };
  const record = (...[changeType, aspectName, json]: AspectWrite): ChangeRecord => ({
    entityType: entityTypeOf(fact.entity) ?? '',
    entityUrn: fact.entity,
    changeType,
    aspectName,
    aspect: { json },
    // With this header, DataHub skips the record where the aspect exists, and so keeps a person's description.
    ...(changeType === 'CREATE' && { headers: { 'If-None-Match': '*' } }),
  });
  const upsert = (aspects: Record<string, unknown>): ChangeRecord[] =>
    Object.entries(aspects).map(([name, json]) => record('UPSERT', name, json));

  switch (fact.kind) {
    case 'label':
      return [record('PATCH', ...labelPatch(fact, want))];
    case 'owner': {
      const path = ['owners', fact.owner, OWNERSHIP.type];
      return [record('PATCH', 'ownership', patch(path, want && { owner: fact.owner, ...OWNERSHIP }))];
    }
    case 'property': {
      const values = propertyValuesAfter({ fact, want, subject }, view).map((value) => ({ string: value }));
      const assignment = values.length > 0 && { propertyUrn: fact.property, values };
      return [record('PATCH', 'structuredProperties', patch(['properties', fact.property], assignment))];
    }
    case 'deprecation': {
      const { note, replacement } = fact;
      return upsert({
        deprecation: { deprecated: want, actor: ACTOR, note: '', ...(want && { note, replacement }) },
      });
    }
    case 'link': {
      const link = want && { url: fact.url, description: fact.text, createStamp: stamp };
      // DataHub has no patch template for this aspect, so the patch names its own key.
      const keyed = { arrayPrimaryKeys: { elements: ['url'] }, patch: patch(['elements', fact.url], link) };
      return [record('PATCH', 'institutionalMemory', keyed)];
    }
    case 'incident': {
      const status = want
        ? { state: 'ACTIVE' }
        : { state: 'RESOLVED', message: fact.resolution ?? WITHDRAWN };
      return upsert({
        incidentInfo: {
          type: 'CUSTOM',
          customType: 'Lineament',
          title: fact.title,
          description: fact.text,
          entities: [fact.asset],
          priority: fact.priority,
          status: { ...status, lastUpdated: stamp },
          source: { type: 'MANUAL' },
          created: stamp,
        },
      });
    }
    case 'document': {
      if (!want) return upsert({ status: { removed: true } });
      const info = {
        title: fact.title,
        status: { state: 'PUBLISHED' },
        contents: { text: fact.text },
        relatedAssets: fact.assets.map((asset) => ({ asset })),
        created: stamp,
        lastModified: stamp,
      };
      return [
        record('CREATE', 'documentInfo', info),
        ...upsert({ subTypes: { typeNames: [fact.subtype ?? DOCUMENT_TYPE] } }),
      ];
    }
    case 'clause':
      return clauseWrites(fact, want, view.get(fact.entity), stamp).map((write) => record(...write));
    case 'contract-entry':
      return entryWrites(fact, want, view.get(fact.entity)).map((write) => record(...write));
    case 'contract-result':
      return resultWrites(fact).map((write) => record(...write));
    case 'tag-definition':
      return [record('CREATE', 'tagProperties', { name: fact.name, description: fact.text })];
    case 'property-definition': {
      const naming = { qualifiedName: idOf(fact.entity), displayName: fact.name, description: fact.text };
      const widening = ML_TYPES.map(entityTypeUrn).flatMap((type) => patch(['entityTypes', type], type));
      return [
        record('CREATE', 'propertyDefinition', { ...naming, ...PROPERTY_SHAPE }),
        // Always, since the DataHub that ingests this may hold a narrower one than the source shows.
        record('PATCH', 'propertyDefinition', widening),
      ];
    }
    case 'scan-record':
      return upsert(scanAspects(fact));
    case 'stored-policy':
      if (!want) return upsert({ status: { removed: true } });
      return upsert({
        datasetProperties: withStoredPolicy(view.get(fact.entity)?.datasetProperties, fact.properties),
        status: { removed: false },
      });
  }
}

function labelPatch({ path, label }: FactOf<'label'>, want: boolean): [aspect: string, payload: unknown] {
  const [aspect, list, value] = isTag(label)
    ? ['globalTags', 'tags', { tag: label }]
    : ['glossaryTerms', 'terms', { urn: label }];
  return path === null
    ? [aspect, patch([list, label], want && value)]
    : [
        'editableSchemaMetadata',
        patch(['editableSchemaFieldInfo', path, aspect, list, label], want && value),
      ];
}

/** No inputs or outputs: a scan reads metadata, and should not appear in anybody's lineage. */
function scanAspects({ name, time, properties }: FactOf<'scan-record'>): Record<string, unknown> {
  return {
    dataProcessInstanceRelationships: { upstreamInstances: [] },
    dataProcessInstanceRunEvent: {
      timestampMillis: time,
      status: 'COMPLETE',
      result: { type: 'SUCCESS', nativeResultType: 'lineament' },
    },
    dataProcessInstanceProperties: {
      name,
      type: 'BATCH_AD_HOC',
      created: { time, actor: ACTOR },
      customProperties: properties,
    },
  };
}

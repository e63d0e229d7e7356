import * as z from 'zod';
import { pick } from '@/engine/base/collections';
import { ASPECT_SCHEMAS } from '@/engine/catalog/aspects/schemas';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';

const text = z.string().nullish();

/** Checks an aspect and drops nothing from it, for one that is written back with only our part changed. */
function whole<Value>(schema: z.ZodType<Value>): z.ZodType<Value> {
  return z.custom<Value>((value) => schema.safeParse(value).success);
}

/** The aspects that a write depends on or changes. */
export const entitySchema = z
  .object({
    ...pick(ASPECT_SCHEMAS, [
      'status',
      'globalTags',
      'glossaryTerms',
      'schemaMetadata',
      'structuredProperties',
      'deprecation',
      'institutionalMemory',
      'tagProperties',
      'propertyDefinition',
      'assertionInfo',
      'assertionRunEvent',
      'dataContractStatus',
    ]),
    editableSchemaMetadata: whole(ASPECT_SCHEMAS.editableSchemaMetadata),
    dataContractProperties: whole(ASPECT_SCHEMAS.dataContractProperties),
    ownership: z.object({
      owners: z.array(z.object({ owner: z.string(), type: text, typeUrn: text })).nullish(),
    }),
    incidentInfo: z.object({ title: text, status: z.object({ state: z.string() }) }),
    documentInfo: z.object({ title: text }),
    dataProcessInstanceProperties: z.object({ name: text }),
    // Whole, since it is written back with only our own properties changed.
    datasetProperties: z.looseObject({ customProperties: z.record(z.string(), z.unknown()).nullish() }),
  })
  .partial();

export type EntityAspect = keyof z.output<typeof entitySchema>;

export type Entity = z.output<typeof entitySchema> & {
  /** DataHub's number for each aspect that it gave. */
  versions?: Record<string, string>;
};

/** Some entities of a catalog as they are now. One that does not exist is absent. */
export type EntityView = ReadonlyMap<string, Entity>;

export interface Destination {
  view: EntityView;
  /** DataHub refuses a column, a term or an owner that it does not hold. A local catalog takes them. */
  isStrict: boolean;
  takesMlIncidents: boolean;
}

const OF_ASSETS: readonly EntityAspect[] = [
  'status',
  'globalTags',
  'glossaryTerms',
  'ownership',
  'structuredProperties',
  'deprecation',
  'institutionalMemory',
];

const BY_TYPE = new Map<string | null, readonly EntityAspect[]>([
  ['dataset', [...OF_ASSETS, 'schemaMetadata', 'editableSchemaMetadata', 'datasetProperties']],
  ['schemaField', ['status', 'globalTags', 'glossaryTerms']],
  ['mlModelDeployment', ['status', 'globalTags', 'ownership', 'deprecation']],
  ['assertion', ['status', 'assertionInfo', 'assertionRunEvent']],
  ['dataContract', ['status', 'dataContractProperties', 'dataContractStatus']],
  ['incident', ['incidentInfo']],
  ['document', ['status', 'documentInfo']],
  ['dataProcessInstance', ['dataProcessInstanceProperties']],
  ['tag', ['status', 'tagProperties']],
  ['structuredProperty', ['status', 'propertyDefinition']],
  ...['glossaryTerm', 'corpuser', 'corpGroup'].map((type): [string, EntityAspect[]] => [type, ['status']]),
]);

export function aspectsToRead(urn: string): readonly EntityAspect[] {
  return BY_TYPE.get(entityTypeOf(urn)) ?? OF_ASSETS;
}

export function isLive(view: EntityView, urn: string): boolean {
  const entity = view.get(urn);
  return entity !== undefined && !entity.status?.removed;
}

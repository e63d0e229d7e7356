import * as z from 'zod';
import { memoizeSome } from '@/engine/base/collections';
import { isTooDeep, TOO_DEEP } from '@/engine/base/nesting';
import { dbtNodeSchema } from '@/engine/catalog/dbt/site';
import { fieldProfilesSchema } from './profile';

// The aspects that Lineament reads, in DataHub's own shape, cut down to the fields that it uses.
// Parsing drops the rest, which is what lets a very large export fit in memory.
// Exports spell an absent value as null or leave it out, so everything optional is nullish.

const text = z.string().nullish();
/** Scores and counts only colour a result, so an odd one must not cost the lineage around it. */
const amount = z
  .number()
  .nullish()
  .catch(({ value }) => (typeof value === 'string' && /^\d+(\.\d+)?$/.test(value) ? Number(value) : null));
const flag = z.boolean().nullish();
const urns = z.array(z.string()).nullish();
const listOf = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.object(shape)).nullish();
const edges = listOf({ destinationUrn: z.string() });

const named = { name: text, description: text };
const described = {
  ...named,
  externalUrl: text,
  customProperties: z
    .record(z.string(), z.unknown())
    .refine((properties) => !isTooDeep(properties), `it is ${TOO_DEEP}`)
    .nullish(),
};
const editable = z.object(named);

const globalTags = z.object({ tags: listOf({ tag: z.string() }) });
const glossaryTerms = z.object({ terms: listOf({ urn: z.string() }) });
const fieldNotes = {
  fieldPath: z.string(),
  description: text,
  globalTags: globalTags.nullish(),
  glossaryTerms: glossaryTerms.nullish(),
};

const shortNameOf = memoizeSome((className) => className.slice(className.lastIndexOf('.') + 1));

/** `{type: {"com.linkedin.schema.StringType": {}}}` becomes "StringType", which parses as itself. */
const fieldType = z.unknown().transform((value): string | null => {
  if (typeof value === 'string') return value;
  const union = (value as { type?: unknown } | null | undefined)?.type;
  const member = typeof union === 'object' && union !== null ? Object.keys(union)[0] : undefined;
  return member === undefined ? null : shortNameOf(member);
});

const typedField = { fieldPath: z.string(), type: fieldType.optional(), nativeDataType: text };
const assertions = listOf({ assertion: z.string() });

const fineGrainedLineages = listOf({
  upstreams: urns,
  downstreams: urns,
  transformOperation: text,
  confidenceScore: amount,
  query: text,
});

/** A primitive in a union: `{"string": "a"}` or `{"double": 1}`, and bare from some writers. */
const primitive = z.union([z.string(), z.number(), z.object({ string: text, double: amount })]);

const statement = z.object({ value: z.string(), language: text });
const views = z.object({ timestampMillis: amount, viewsCount: amount });
const queries = {
  totalSqlQueries: amount,
  fieldCounts: listOf({ fieldPath: z.string(), count: amount }).catch(null),
};
const usageBucket = {
  timestampMillis: amount,
  ...queries,
  /** Two are enough to tell one account from several. */
  userCounts: listOf({ user: z.string() })
    .transform((users) => users?.slice(0, 2))
    .optional()
    .catch(undefined),
};
const featureProperties = z.object({ ...described, sources: urns });

export const ASPECT_SCHEMAS = {
  status: z.object({ removed: flag }),
  ownership: z.object({ owners: listOf({ owner: z.string(), type: text, typeUrn: text }) }),
  globalTags,
  glossaryTerms,
  domains: z.object({ domains: urns }),
  container: z.object({ container: z.string() }),
  subTypes: z.object({ typeNames: urns }),
  siblings: z.object({ siblings: urns, primary: flag }),
  structuredProperties: z.object({
    properties: listOf({ propertyUrn: z.string(), values: z.array(primitive).nullish() }),
  }),
  deprecation: z.object({ deprecated: flag, note: text, replacement: text }),
  institutionalMemory: z.object({ elements: listOf({ url: z.string(), description: text }) }),
  documentation: z.object({ documentations: listOf({ documentation: text }) }),
  usageFeatures: z.object({ usageCountLast30Days: amount, viewCountLast30Days: amount }),

  datasetProperties: z.object(described),
  editableDatasetProperties: editable,
  /** `earlier` is not DataHub's: the month's other buckets, the newest first. */
  datasetUsageStatistics: z.object({ ...usageBucket, earlier: listOf(usageBucket) }),
  /** Not DataHub's: the sum of the last month's buckets, as a live DataHub gives it, and the time that they span. */
  monthUsage: z.object({ ...queries, uniqueUserCount: amount, span: z.number(), isHidden: flag }),
  datasetProfile: z.object({
    timestampMillis: amount,
    fieldProfiles: fieldProfilesSchema.nullish(),
    /** Not DataHub's: the token may not see whether there is a profile. */
    isHidden: flag,
    /** Not DataHub's: it keeps earlier profiles too. */
    hasEarlier: flag,
  }),
  /** Not DataHub's: versions of `schemaMetadata`, the newest first. That one is current, and has no `fields`. */
  schemaHistory: z.object({
    versions: z.array(
      z.object({
        version: z.number(),
        at: amount,
        by: text,
        fields: listOf({ ...typedField, description: text }),
      }),
    ),
  }),
  schemaMetadata: z.object({
    fields: z.array(z.object({ ...fieldNotes, ...typedField, isPartOfKey: flag })),
    primaryKeys: urns,
    foreignKeys: listOf({ sourceFields: urns, foreignFields: urns }),
  }),
  editableSchemaMetadata: z.object({ editableSchemaFieldInfo: listOf(fieldNotes) }),
  upstreamLineage: z.object({
    upstreams: listOf({ dataset: z.string(), type: text, query: text }),
    fineGrainedLineages,
  }),
  viewProperties: z.object({ viewLogic: text, formattedViewLogic: text, viewLanguage: text }),
  /** Not DataHub's. */
  dbtNode: dbtNodeSchema,
  operation: z.object({
    timestampMillis: amount,
    lastUpdatedTimestamp: amount,
    operationType: text,
    customOperationType: text,
    /** Not DataHub's. When its source was taken, if not with the rest of the catalog; null if nothing says. */
    observedAt: z.number().nullish(),
  }),
  assertionInfo: z.object({
    customAssertion: z.object({ entity: text, nativeType: text, logic: text }).nullish(),
    schemaAssertion: z
      .object({
        entity: z.string(),
        compatibility: text,
        schema: z.object({
          fields: z.array(z.object(typedField)),
          platformSchema: z
            .record(z.string(), z.object({ rawSchema: text }))
            .nullish()
            .catch(null),
        }),
      })
      .nullish(),
    customProperties: z
      .object({
        warn_after_count: amount,
        warn_after_period: text,
        error_after_count: amount,
        error_after_period: text,
      })
      .nullish(),
  }),
  assertionRunEvent: z.object({
    timestampMillis: amount,
    result: z
      .object({
        type: text,
        nativeResults: z.object({ status: text, max_loaded_at: text, details: text }).nullish(),
      })
      .nullish(),
  }),
  dataContractProperties: z.object({
    entity: text,
    schema: assertions,
    freshness: assertions,
    dataQuality: assertions,
  }),
  dataContractStatus: z.object({ state: text, customProperties: z.object({ createdBy: text }).nullish() }),

  queryProperties: z.object({ statement }),
  querySubjects: z.object({ subjects: listOf({ entity: z.string() }) }),
  dataPlatformInstance: z.object({ platform: text }),
  dataTransformLogic: z.object({ transforms: listOf({ queryStatement: statement.nullish() }) }),

  dataFlowInfo: z.object(described),
  dataJobInfo: z.object(described),
  editableDataJobProperties: editable,
  dataJobInputOutput: z.object({
    inputDatasets: urns,
    inputDatasetEdges: edges,
    outputDatasets: urns,
    outputDatasetEdges: edges,
    inputDatajobs: urns,
    inputDatajobEdges: edges,
    fineGrainedLineages,
  }),
  dataProcessInstanceInput: z.object({ inputs: urns, inputEdges: edges }),

  chartInfo: z.object({
    ...described,
    title: text,
    chartUrl: text,
    inputs: z.array(primitive).nullish(),
    inputEdges: edges,
  }),
  editableChartProperties: editable,
  chartUsageStatistics: views,
  dashboardInfo: z.object({
    ...described,
    title: text,
    dashboardUrl: text,
    charts: urns,
    chartEdges: edges,
    datasets: urns,
    datasetEdges: edges,
    dashboards: edges,
  }),
  editableDashboardProperties: editable,
  dashboardUsageStatistics: views,
  inputFields: z.object({ fields: listOf({ schemaFieldUrn: text }) }),

  metricInfo: z.object({
    ...described,
    semanticModel: text,
    // The lineage stands without it.
    expression: z
      .object({ dialects: listOf({ expression: z.string() }) })
      .nullish()
      .catch(null),
  }),
  metricUpstreams: z.object({ datasetUpstreams: edges, fieldUpstreams: edges }),
  metricRelationships: z.object({ derivedFrom: edges }),
  semanticModelInfo: z.object({ ...named, datasets: urns }),
  semanticModelProperties: z.object({ semanticModel: text, alias: text }),

  mlFeatureProperties: featureProperties,
  mlPrimaryKeyProperties: featureProperties,
  mlFeatureTableProperties: z.object({ ...described, mlFeatures: urns, mlPrimaryKeys: urns }),
  mlModelProperties: z.object({
    ...described,
    mlFeatures: urns,
    groups: urns,
    deployments: urns,
    trainingJobs: urns,
    downstreamJobs: urns,
  }),
  mlModelTrainingData: z.object({ trainingData: listOf({ dataset: z.string() }) }),
  mlModelGroupProperties: z.object(described),
  mlModelDeploymentProperties: z.object(described),

  containerProperties: z.object({ ...described, customProperties: described.customProperties.catch(null) }),
  domainProperties: z.object({ ...named, parentDomain: text }),
  dataProductProperties: z.object({ name: text, assets: edges }),
  tagProperties: z.object(named),
  glossaryTermInfo: z.object({ name: text, parentNode: text }),
  glossaryRelatedTerms: z.object({ isRelatedTerms: urns }),
  glossaryNodeInfo: z.object({ name: text, parentNode: text }),
  propertyDefinition: z.object({ qualifiedName: text, displayName: text, entityTypes: urns }),
  corpUserInfo: z.object({ displayName: text, fullName: text, email: text }),
  corpUserEditableInfo: z.object({ displayName: text, email: text }),
  corpUserStatus: z.object({ status: text }),
  groupMembership: z.object({ groups: urns }),
  nativeGroupMembership: z.object({ nativeGroups: urns }),
  corpGroupInfo: z.object({ displayName: text, email: text, members: urns.catch(null) }),
  corpGroupEditableInfo: z.object({ email: text }),
};

export type AspectName = keyof typeof ASPECT_SCHEMAS;
export type Aspect<Name extends AspectName> = z.output<(typeof ASPECT_SCHEMAS)[Name]>;
export type Aspects = { [Name in AspectName]?: Aspect<Name> };
export type FineGrainedLineage = NonNullable<z.output<typeof fineGrainedLineages>>[number];
export type Primitive = z.output<typeof primitive>;

const OWN_ASPECTS = ['dbtNode', 'monthUsage', 'schemaHistory'];

/** Those that DataHub has. */
export const ASPECT_NAMES = Object.keys(ASPECT_SCHEMAS).filter(
  (name) => !OWN_ASPECTS.includes(name),
) as AspectName[];

export function isAspectName(name: string): name is AspectName {
  return Object.hasOwn(ASPECT_SCHEMAS, name);
}

export function valueOfPrimitive(value: Primitive): string | number | null {
  return typeof value === 'object' ? (value.string ?? value.double ?? null) : value;
}

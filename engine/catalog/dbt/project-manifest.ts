import * as z from 'zod';
import { manifestSchema } from './artifacts';

// The rest of a manifest that can name a column. Adapters add settings of their own, so those are kept whole.

const text = z.string().nullish();
const record = z.record(z.string(), z.unknown());
const dependsOn = z
  .object({ nodes: z.array(z.string()).nullish(), macros: z.array(z.string()).nullish() })
  .nullish();
const constraints = z
  .array(
    z.object({
      type: text,
      expression: text,
      columns: z.array(z.string()).nullish(),
      to: text,
      to_columns: z.array(z.string()).nullish(),
    }),
  )
  .nullish();
const version = z.union([z.string(), z.number()]).nullish();

const baseNode = manifestSchema.shape.nodes.valueType;
const node = baseNode.extend({
  config: baseNode.shape.config.unwrap().unwrap().loose().nullish(),
  columns: z
    .record(z.string(), baseNode.shape.columns.unwrap().unwrap().valueType.extend({ constraints }))
    .nullish(),
  depends_on: dependsOn,
  test_metadata: z.object({ name: text, namespace: text, kwargs: record.nullish() }).nullish(),
  relation_name: text,
  patch_path: text,
  root_path: text,
  source_name: text,
  loaded_at_field: text,
  loaded_at_query: text,
  freshness: baseNode.shape.freshness.unwrap().unwrap().extend({ filter: text }).nullish(),
  // Without one, no file is taken for the seed's.
  checksum: z.object({ name: text, checksum: text }).nullish().catch(null),
  access: text,
  version,
  latest_version: version,
  constraints,
  time_spine: z
    .object({
      standard_granularity_column: text,
      custom_granularities: z.array(z.object({ name: z.string(), column_name: text })).nullish(),
    })
    .nullish(),
});

const declared = { name: z.string(), package_name: text, original_file_path: text, depends_on: dependsOn };
const fixture = z.object({
  input: text,
  rows: z.union([z.string(), z.array(record)]).nullish(),
  format: text,
});
const expression = z.union([z.string(), z.number(), z.boolean()]).nullish();
const elements = z
  .array(z.object({ name: z.string(), expr: expression, agg_time_dimension: text }).loose())
  .nullish();

const macro = z.object({ ...declared, macro_sql: text });
const unitTest = z.object({ ...declared, given: z.array(fixture).nullish(), expect: fixture.nullish() });
const semanticModel = z.object({
  ...declared,
  defaults: z.object({ agg_time_dimension: text }).nullish(),
  entities: elements,
  dimensions: elements,
  measures: elements,
});
const metric = z.object(declared).loose();

export const projectManifestSchema = manifestSchema.extend({
  metadata: manifestSchema.shape.metadata.extend({ project_name: text }),
  nodes: z.record(z.string(), node),
  sources: z.record(z.string(), node).nullish(),
  macros: z.record(z.string(), macro).nullish(),
  unit_tests: z.record(z.string(), unitTest).nullish(),
  semantic_models: z.record(z.string(), semanticModel).nullish(),
  metrics: z.record(z.string(), metric).nullish(),
  saved_queries: z.record(z.string(), metric).nullish(),
});

export type ProjectManifest = z.output<typeof projectManifestSchema>;
export type ManifestNode = z.output<typeof node>;
export type Macro = z.output<typeof macro>;
export type Fixture = z.output<typeof fixture>;
export type SemanticModel = z.output<typeof semanticModel>;
export type Metric = z.output<typeof metric>;

import * as z from 'zod';
import type { ProjectManifest } from './project-manifest';
import type { SeedColumn } from './seed';

// The parts of dbt's artifacts that Lineament reads, which have held still from manifest v7 to v12.

export const MANIFEST_VERSIONS = { oldest: 7, newest: 12 };

const text = z.string().nullish();
const tags = z.union([z.array(z.string()), z.string().transform((tag) => [tag])]).nullish();
const meta = z.record(z.string(), z.unknown()).nullish();
const person = z
  .object({ name: text, email: z.union([z.string(), z.array(z.string())]).nullish() })
  .nullish();
const period = z.object({ count: z.number().nullish(), period: text }).nullish();
const freshness = z.object({ warn_after: period, error_after: period }).nullish();
const contract = z.object({ enforced: z.boolean().nullish() }).nullish();
const config = z
  .object({ materialized: text, schema: text, tags, meta, group: text, freshness, contract })
  .nullish();

const common = {
  resource_type: z.string(),
  name: z.string(),
  package_name: text,
  original_file_path: text,
  description: text,
  tags,
  meta,
  config,
  depends_on: z.object({ nodes: z.array(z.string()).nullish() }).nullish(),
};

const node = z.object({
  ...common,
  database: text,
  schema: text,
  alias: text,
  identifier: text,
  unrendered_database: text,
  unrendered_schema: text,
  language: text,
  group: text,
  raw_code: text,
  compiled_code: text,
  source_meta: meta,
  attached_node: text,
  test_metadata: z.object({ name: text, kwargs: meta }).nullish(),
  freshness,
  columns: z
    .record(
      z.string(),
      z.object({ name: z.string(), description: text, data_type: text, tags, meta, config }),
    )
    .nullish(),
});

const exposure = z.object({ ...common, type: text, label: text, url: text, owner: person });

export const manifestSchema = z.object({
  metadata: z.object({ adapter_type: text, generated_at: text }),
  nodes: z.record(z.string(), node),
  sources: z.record(z.string(), node).nullish(),
  exposures: z.record(z.string(), exposure).nullish(),
  groups: z.record(z.string(), z.object({ name: z.string(), owner: person })).nullish(),
});

const tables = z.record(
  z.string(),
  z.object({
    columns: z.record(
      z.string(),
      z.object({ name: z.string(), type: text, index: z.number(), comment: text }),
    ),
  }),
);

export const catalogSchema = z.object({ nodes: tables, sources: tables.nullish() });

export const sourceFreshnessSchema = z.object({
  metadata: z.object({ generated_at: text }).nullish(),
  results: z.array(z.object({ unique_id: z.string(), max_loaded_at: text, snapshotted_at: text })),
});

export type Manifest = z.output<typeof manifestSchema>;
export type DbtNode = z.output<typeof node>;
export type CatalogTable = z.output<typeof tables>[string];
export type Exposure = z.output<typeof exposure>;

export interface Artifacts {
  manifest: ProjectManifest;
  /** The columns of each seed whose file could be read, by its id. */
  seeds?: ReadonlyMap<string, SeedColumn[]>;
  catalog?: z.output<typeof catalogSchema>;
  sources?: z.output<typeof sourceFreshnessSchema>;
}

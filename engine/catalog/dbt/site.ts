import * as z from 'zod';
import { columnListSchema } from './column-lists/column-list';

// Stored in snapshots, so only add kinds and optional fields.

export const SITE_KINDS = [
  'test',
  'unit-test',
  'analysis',
  'hook',
  'setting',
  'incremental-branch',
  'jinja-query',
  'semantic-model',
  'metric',
  'saved-query',
  'contract',
  // These name no column, and hold for every column of their table.
  'schema-change-fails',
  'schema-change-ignored',
  'kept-table',
  'synced-table',
  'promised-model',
  'public-model',
  // Nothing is known of these but their words.
  'jinja',
  'macro',
] as const;

const originSchema = z.object({
  /** From the project's folder. */
  file: z.string(),
  /** In a YAML file, the keys that lead to it. An item of a list goes by its name. */
  yamlPath: z.array(z.string()).optional(),
  /** Where it is set if `file` does not have it, since a manifest does not say where a setting came from. */
  otherFile: z.string().optional(),
  /** In a SQL file, its line within the node's or macro's code. */
  line: z.number().optional(),
  /** How that code begins, which places it in its file. */
  opening: z.string().optional(),
  /** Other code may come before it, so `line` says nothing until the file is read. */
  sharesFile: z.boolean().optional(),
});

export const siteSchema = originSchema.extend({
  /** The same in two builds of a project. */
  id: z.string(),
  kind: z.enum(SITE_KINDS),
  /** The `unique_id` of the dbt node that it is, or is a part of. */
  node: z.string(),
  /** Such as "the test unique_orders_id". */
  title: z.string(),
  /** The URNs of the tables whose columns it may read. */
  tables: z.array(z.string()),
  /** The columns of the first table that it names. */
  columns: z.array(z.string()).optional(),
  /** The type that it states for each of `columns`. */
  types: z.array(z.string().nullable()).optional(),
  /** SQL that reads what it reads. */
  queries: z.array(z.string()).optional(),
  /** Its words, each on the line where it stands. One that no query explains may be a column. */
  words: z.string().optional(),
  /** The inputs, tables or dimensions that it needs, and that the project does not give it. */
  lacks: z.array(z.string()).optional(),
  /** In a unit test, the URN of the table that its query stands in for. */
  replaces: z.string().optional(),
  /** It works on its `columns` whatever their type. */
  takesAnyType: z.boolean().optional(),
  /** It casts its own values to their type, and text holds them all. */
  takesText: z.boolean().optional(),
});

/** A statement of a hook that reads a table, and writes rows or deletes them. */
const hookReadSchema = z.object({
  /** Such as "A hook of orders". */
  hook: z.string(),
  /** In lower case. Any may be a column. */
  words: z.array(z.string()),
  /** It takes columns without naming them, as `*` does. */
  takesAll: z.boolean(),
  /** The URN of the table that it changes, if that is one of the project's. */
  target: z.string().optional(),
});

/** What a dbt project says of a node that DataHub has no aspect for. */
export const dbtNodeSchema = z.object({
  sites: z.array(siteSchema).optional(),
  columnLists: z.array(columnListSchema).optional(),
  /** The URNs of the ephemeral models that it reads, and of the tables that it reads only through them. */
  inlined: z.array(z.string()).optional(),
  behindInlined: z.array(z.string()).optional(),
  /** The columns that its table has beyond those of its SQL: a snapshot's own, and those that a hook adds. */
  addedColumns: z.array(z.string()).optional(),
  /** The columns that have a `unique` test, and those that have an `accepted_values` test. */
  uniqueColumns: z.array(z.string()).optional(),
  enumeratedColumns: z.array(z.string()).optional(),
  hookReads: z.array(hookReadSchema).optional(),
  /** Changes with a seed's file or how it is read, or with a macro that the node calls. */
  digest: z.string().optional(),
  /** A seed's columns as its file has them, if that could be read. */
  header: z.array(z.object({ name: z.string(), type: z.string().nullable() })).optional(),
  /** dbt makes the seed's table anew on every run. */
  isRecreated: z.boolean().optional(),
  /** A source's database and schema as its YAML has them, which no target changes. dbt gives them from 1.9. */
  writtenSchema: z.string().optional(),
  /** In the head of a check: a source that names another table, whose columns are not listed. */
  isRepointed: z.boolean().optional(),
  /** In the head of a check: it had no schema, and was given the base's. */
  hasBorrowedSchema: z.boolean().optional(),
});

/** A place in a dbt project that reads columns, other than the compiled query of a model. */
export type Site = z.output<typeof siteSchema>;
export type SiteKind = Site['kind'];
/** Where a site is written. */
export type Origin = z.output<typeof originSchema>;
export type HookRead = z.output<typeof hookReadSchema>;
export type DbtNodeFacts = z.output<typeof dbtNodeSchema>;

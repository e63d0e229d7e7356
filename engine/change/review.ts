import * as z from 'zod';
import { siteSchema } from '@/engine/catalog/dbt/site';
import { assetSummarySchema, pathPlaceSchema, placeSchema } from '@/engine/catalog/summary-schemas';
import { HOLDINGS } from '@/engine/policy/change-policy';
import { proposedChangeSchema } from './proposed-change';

// Scripts read reviews as JSON, so only add fields.

/** The worst first. */
export const EFFECTS = ['hard-break', 'silent-break', 'unconfirmed'] as const;

/** `file` is relative to where the command ran, or in the console to the dbt project. */
const locationSchema = z.object({ file: z.string(), line: z.number().optional() });

const affectedSchema = placeSchema.extend({
  effect: z.enum(EFFECTS),
  /** It feels the change first: nothing that breaks lies between them. */
  direct: z.boolean(),
  /** From the changed column to here. A very long one has only its two ends. */
  path: z.array(pathPlaceSchema),
  /** A sentence on why it is affected. */
  reason: z.string(),
  /** That of the last hop, where it is known. */
  expression: z.string().nullable(),
  owners: z.array(z.string()),
  /** It only copies the changed column, and hands the change on. */
  isCopy: z.boolean().optional(),
  /** It is in an ephemeral dbt model, which has no table and fails only within its readers. */
  isEphemeral: z.boolean().optional(),
  /** It is unconfirmed behind a blind spot that the policy accepts, and so does not count. */
  isAccepted: z.boolean().optional(),
  /** The test, hook, setting or other part of a dbt project that is affected, where it is not the asset's own query. */
  site: siteSchema.pick({ id: true, kind: true, node: true, title: true, yamlPath: true }).optional(),
  /** What to edit, for a site and for a dbt model that feels the change first. */
  location: locationSchema.optional(),
});

/** Somewhere that a consumer could be without our seeing it. */
const gapSchema = z.object({
  kind: z.enum([
    'no-inventory',
    'dark-platform',
    'missing-assets',
    'opaque-step',
    'malformed-record',
    'missing-sql',
    'queried',
  ]),
  platform: z.string().optional(),
  asset: z.string().optional(),
  /** With `queried`, how many queries of the last month read what is changed. Absent if they could not be read. */
  queries: z.number().optional(),
  reason: z.string(),
  /** The metadata that would close it, as an instruction. */
  remedy: z.string(),
});

/** One factor of the score. With nothing to count its share is 1, but with no inventory it is 0. */
const termSchema = z.object({
  name: z.enum(['assets', 'consumers', 'edges']),
  label: z.string(),
  counted: z.number(),
  of: z.number(),
  share: z.number(),
  /** The assets by what their platforms hold. The share is then the mean of these parts' shares. */
  parts: z.array(z.object({ holds: z.enum(HOLDINGS), counted: z.number(), of: z.number() })).optional(),
});

const coverageSchema = z.object({
  /** The product of the terms' shares. It never blocks a change: only blind spots do. */
  score: z.number(),
  terms: z.array(termSchema),
  /** Each of these blocks: the verdict cannot be safe, and no code is written. */
  blindSpots: z.array(gapSchema),
  /** Why consumers are unconfirmed or may be unseen, and how to settle that. These do not stop a fix. */
  doubts: z.array(gapSchema),
  /** Those that the policy accepts, which do not block. */
  accepted: z.array(gapSchema.extend({ acceptedBecause: z.string(), until: z.string() })),
});

export const reviewSchema = z.object({
  subject: placeSchema,
  change: proposedChangeSchema,
  verdict: z.enum(['safe', 'breaking', 'cannot-tell']),
  /** Every old value and every old query survives it, so it passes whatever the coverage. */
  isSafeAnywhere: z.boolean(),
  /** The answer in a sentence or two. */
  summary: z.string(),
  affected: z.array(affectedSchema),
  coverage: coverageSchema,
  /** The owners of what is affected, each with the URNs of their assets. Null gathers what nobody owns. */
  whomToTell: z.array(z.object({ owner: z.string().nullable(), assets: z.array(z.string()) })),
  assets: z.array(assetSummarySchema),
});

export type ChangeReview = z.output<typeof reviewSchema>;
export type Verdict = ChangeReview['verdict'];
export type Affected = z.output<typeof affectedSchema>;
export type Effect = Affected['effect'];
export type Location = z.output<typeof locationSchema>;
export type Coverage = z.output<typeof coverageSchema>;
export type CoverageGap = z.output<typeof gapSchema>;
export type CoverageTerm = z.output<typeof termSchema>;

/** "models/orders.sql:12". */
export function describeLocation({ file, line }: Location): string {
  return line === undefined ? file : `${file}:${line}`;
}

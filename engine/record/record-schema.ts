import * as z from 'zod';
import { assetSummarySchema } from '@/engine/catalog/summary-schemas';
import { legalBasisSchema } from '@/engine/policy/activities';

// A signed record is stored as it was, so only add optional fields.

const texts = z.array(z.string());

const tableSchema = z.object({
  asset: z.string(),
  /** Its qualified name. */
  name: z.string(),
  system: z.string(),
  regions: texts,
  retention: z.string().nullable(),
  /** Only the personal ones. */
  columns: z.array(z.object({ name: z.string(), category: z.string() })),
});

const transferSchema = z.object({
  from: z.string(),
  to: z.string(),
  /** Null where one of the regions is not known to lie inside or outside it. */
  leavesEea: z.boolean().nullable(),
  /** Where the data arrives. */
  assets: texts,
});

const activityRecordSchema = z.object({
  name: z.string(),
  purpose: z.string(),
  legalBasis: legalBasisSchema,
  specialCondition: z.string(),
  retention: z.string(),
  safeguards: z.string(),
  people: texts,
  data: z.array(z.object({ category: z.string(), label: z.string(), isSpecial: z.boolean() })),
  /** Such as "Snowflake (eu-west-1)". */
  systems: texts,
  /** The teams that own what lies downstream, and those that the policy adds. */
  recipients: z.array(z.object({ name: z.string(), systems: texts })),
  transfers: z.array(transferSchema),
  /** The region of everything with its data is stated, so no transfer is hidden. */
  isLocated: z.boolean(),
  /** URNs of `tables`. */
  tables: texts,
  /** What the law asks for and the record cannot say yet, or what the catalog contradicts. */
  openPoints: texts,
});

/** The JSON of `lineament record`: the record of processing activities under Article 30 of the GDPR. */
export const recordSchema = z.object({
  controller: z.string(),
  dataProtectionOfficer: z.string(),
  security: z.string(),
  activities: z.array(activityRecordSchema),
  /** Every table that holds personal data. */
  tables: z.array(tableSchema),
  /** Those that are in no activity. */
  unrecorded: texts,
  notChecked: z.array(z.object({ reason: z.string(), assets: texts })),
  assets: z.array(assetSummarySchema),
});

export type ProcessingRecord = z.output<typeof recordSchema>;
export type ActivityRecord = z.output<typeof activityRecordSchema>;
export type RecordedTable = z.output<typeof tableSchema>;
export type Transfer = z.output<typeof transferSchema>;

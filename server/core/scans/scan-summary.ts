import * as z from 'zod';
import { SEVERITIES, type Severity } from '@/engine/base/severity';
import { lineageCoverageSchema } from '@/engine/catalog/graph/lineage-coverage';
import { assetSummarySchema } from '@/engine/catalog/summary-schemas';
import { contractResultSchema } from '@/engine/contracts/results';
import { fromJson } from '@/server/platform/db/storable';
import { malformedSchema } from '@/server/sources/read-sources';

const summarySchema = z.object({
  size: z.object({ datasets: z.number(), columns: z.number() }),
  assets: z.number(),
  coverage: lineageCoverageSchema,
  malformed: malformedSchema,
  notChecked: z.array(
    z.object({
      detector: z.string(),
      reason: z.string(),
      count: z.number(),
      examples: z.array(assetSummarySchema),
      /** Every model among them. */
      models: z.array(z.string()),
    }),
  ),
  contracts: z.array(contractResultSchema),
});
const countsSchema = z.record(z.enum(SEVERITIES), z.number());

export type ScanSummary = z.output<typeof summarySchema>;

export const summaryOf = (scan: { summary: unknown }): ScanSummary => fromJson(summarySchema, scan.summary);
export const countsOf = (scan: { counts: unknown }): Record<Severity, number> =>
  fromJson(countsSchema, scan.counts);

import * as z from 'zod';
import { name, reason, until } from './exception-policy';

export const HOLDINGS = ['tables', 'reports', 'models'] as const;
export type Holding = (typeof HOLDINGS)[number];

/** One platform of the inventory, which is what makes "nothing downstream" mean something. */
export const platformSchema = z.strictObject({
  name,
  /** Whether its metadata is in the catalog. */
  connected: z.boolean(),
  /** An unconnected platform is taken to host consumers unless this is false. */
  hostsConsumers: z.boolean().optional(),
  expectedAssets: z.int().nonnegative().optional(),
  /** What it is weighed with in the coverage score, where the catalog does not show that. */
  holds: z.enum(HOLDINGS).optional(),
  /** The schemas or tables that it reads. Without any, it may read all. */
  reads: z.array(name).optional(),
});

export const acceptedBlindSpotSchema = z
  .strictObject({
    platform: name.optional(),
    asset: name.optional(),
    /** It accepts no more than that column lineage comes without SQL, or that the table is queried. */
    only: z.enum(['missing-sql', 'queried']).optional(),
    reason,
    until,
    by: name.optional(),
  })
  .refine(
    ({ platform, asset }) => (platform === undefined) !== (asset === undefined),
    'Give a platform or an asset, not both.',
  );

/** Without a column, it covers every change to the table. */
export const acceptedBreakSchema = z.strictObject({
  asset: name,
  column: name.optional(),
  reason,
  until: until.optional(),
  by: name.optional(),
});

export type Platform = z.output<typeof platformSchema>;
export type AcceptedBlindSpot = z.output<typeof acceptedBlindSpotSchema>;

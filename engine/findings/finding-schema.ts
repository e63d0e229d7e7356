// Apart from its types, so that a scan from the command line does not build it.
import * as z from 'zod';
import { SEVERITIES } from '@/engine/base/severity';
import { pathPlaceSchema, placeSchema } from '@/engine/catalog/summary-schemas';

/** Why a finding ranks where it does. */
const rankSchema = z.object({
  /** Between 0 and 1. Severity sets the band. Personal data comes first, and reach, tier and usage order findings within it. */
  score: z.number(),
  /** How many other assets lie downstream of the places involved. */
  reach: z.number(),
  /** How many of them are charts, dashboards or models. */
  consumers: z.number(),
  tier: z.string().nullable(),
  usage: z.number().nullable(),
});

/** The stretches of an expression. One is marked where the other side differs. */
const segments = z.array(z.object({ text: z.string(), isMarked: z.boolean() }));

const comparisonSchema = z.object({
  title: z.string(),
  sides: z.tuple([z.string(), z.string()]),
  /** A side with no segments has nothing to set against the other. */
  rows: z.array(z.object({ label: z.string(), cells: z.tuple([segments, segments]) })),
});

export const findingSchema = z.object({
  id: z.string(),
  /** The ids that the same cause has under the asset's other URNs, and under each date shard. */
  aliasIds: z.array(z.string()),
  detector: z.string(),
  severity: z.enum(SEVERITIES),
  title: z.string(),
  summary: z.string(),
  remedy: z.string(),
  asset: z.string(),
  columns: z.array(z.string()),
  /** What it covers, which is its columns unless the detector says otherwise. It has got worse when this grows. */
  extent: z.array(z.string()),
  affected: z.array(placeSchema),
  /** How many more it affects on the omitted steps of a very long path. The detector's other findings list them. */
  affectedOmitted: z.number().optional(),
  /** Paths from upstream to downstream, made only of edges that exist. A very long one is given as its two ends. */
  proof: z.array(z.array(pathPlaceSchema)),
  evidence: z.array(z.object({ place: placeSchema, text: z.string() })),
  rank: rankSchema,
  /** The date shards of one table that it stands for, `asset` among them. */
  shards: z.array(z.string()).optional(),
  /** The columns of `asset` by which to count groups, where that can prove the finding. */
  measurable: z
    .object({ columns: z.array(z.string()), person: z.string().nullable(), sensitive: z.string().optional() })
    .optional(),
  /** Derivations that should agree, to be shown side by side. */
  comparisons: z.array(comparisonSchema).optional(),
  /** Plain JSON that the console stores, and hands back to the detector at the next scan. */
  memory: z.unknown().optional(),
});

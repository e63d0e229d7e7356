// Apart from the functions that use their types, so that a page which draws a graph does not load Zod.
import * as z from 'zod';

export const placeSchema = z.object({ asset: z.string(), column: z.string().nullable() });

export const pathPlaceSchema = placeSchema.extend({
  /** In a very long path, how many places are left out just before this one. No edge spans them. */
  omittedBefore: z.number().optional(),
});

export const assetSummarySchema = z.object({
  urn: z.string(),
  name: z.string(),
  platform: z.string(),
  aliases: z.array(z.string()).readonly(),
  kind: z.enum(['dataset', 'job', 'chart', 'dashboard', 'metric', 'feature', 'model', 'deployment']),
  /** `absent` is an asset that lineage names and the source does not hold. */
  presence: z.enum(['live', 'removed', 'absent']),
  /** Its own platform, then those of its aliases. */
  platforms: z.array(z.string()),
  /** What tells it from the platform's other assets of that name, if there are any. */
  qualifier: z.string().nullable(),
  /** Where it lives, with as much as it takes to tell it from others of the same name. */
  location: z.string(),
  /** The most telling part of `location`, for tight spaces. */
  shortLocation: z.string(),
  owners: z.array(z.string()),
  /** Where they only stand in: "technical owner of the domain Finance". */
  ownersInheritedAs: z.string().optional(),
});

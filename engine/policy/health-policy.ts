import * as z from 'zod';
import { phrases } from './fields';

/** Most important first. A label, or a property's name and value, places an asset in a tier. */
export const tiersPolicy = z
  .array(
    z.strictObject({
      name: z.string().trim().min(1),
      labels: phrases([]),
      /** How old the data of its tables may get, where they state no SLA of their own. */
      freshness: z.string().trim().min(1).optional(),
    }),
  )
  .default([
    { name: 'Tier 1', labels: ['tier 1', 'tier 0', 'gold', 'mission critical', 'business critical'] },
    { name: 'Tier 2', labels: ['tier 2', 'silver'] },
    { name: 'Tier 3', labels: ['tier 3', 'bronze'] },
  ]);

export const freshnessPolicy = z.strictObject({}).prefault({}).meta({ title: 'Freshness' });

export const duplicatesPolicy = z.strictObject({}).prefault({}).meta({ title: 'Duplicates' });

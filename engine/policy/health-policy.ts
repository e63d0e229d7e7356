import * as z from 'zod';
import { parseCadence, parseDuration } from '@/engine/base/duration';
import { phrases } from './fields';

const HINT = 'Give a duration, such as 90 minutes, 36 hours or 7 days.';
const duration = z
  .string(HINT)
  .trim()
  .refine((text) => parseDuration(text) !== null, HINT);

/** Most important first. A label, or a property's name and value, places an asset in a tier. */
export const tiersPolicy = z
  .array(
    z.strictObject({
      name: z.string().trim().min(1),
      labels: phrases([]),
      /** How old the data of its tables may get, where they state no SLA of their own. */
      freshness: z
        .string(HINT)
        .trim()
        .refine((text) => (/^[a-z -]+$/i.test(text) ? parseCadence(text, 1) : parseDuration(text)), HINT)
        .optional(),
    }),
  )
  .default([
    {
      name: 'Tier 1',
      labels: ['tier 1', 'tier 0', 'gold', 'mission critical', 'business critical'],
      freshness: '3 days',
    },
    { name: 'Tier 2', labels: ['tier 2', 'silver'], freshness: '14 days' },
    { name: 'Tier 3', labels: ['tier 3', 'bronze'] },
  ]);

export const freshnessPolicy = z
  .strictObject({
    properties: phrases([
      'freshness',
      'sla',
      'cadence',
      'freshness sla',
      'refresh frequency',
      'refresh cadence',
      'refresh interval',
      'update frequency',
      'update cadence',
    ]).meta({
      title: 'Properties that hold an SLA',
      description: 'Names of structured or custom properties with values such as Daily or 6 hours.',
    }),
    realTime: duration
      .refine((text) => parseDuration(text) !== 0, HINT)
      .default('15 minutes')
      .meta({
        title: 'What real-time means',
        description: 'The maximum age of the data in a table whose SLA is Real-time.',
      }),
    grace: duration.default('0 minutes').meta({
      title: 'Grace period',
      description:
        'Extra time on top of every SLA before a table counts as stale. If DataHub learns of loads only when ingestion runs, set it to the time between two runs.',
    }),
  })
  .prefault({})
  .meta({ title: 'Freshness' });

export const duplicatesPolicy = z
  .strictObject({
    similarity: z.number().min(0.5).max(1).default(0.8).meta({
      title: 'Share of columns in common',
      description:
        'Two tables may be duplicates when at least this share of their combined columns is in both. From 0.5 to 1.',
    }),
    minColumns: z.int().min(2).default(5).meta({
      title: 'Minimum number of columns',
      description: 'Tables with fewer columns are not compared, because they often look alike by chance.',
    }),
    variantWords: phrases([]).meta({
      title: 'Words that tell tables apart',
      description:
        'Add words such as your brands or markets. Tables whose table or schema names differ by one of them hold different rows, so they are not duplicates.',
    }),
  })
  .prefault({})
  .meta({ title: 'Duplicates' });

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
        description: 'How old data may get under an SLA of Real-time.',
      }),
    grace: duration.default('0 minutes').meta({
      title: 'Grace period',
      description:
        'Added to every SLA. Set it to the time between two ingestions, if DataHub learns of loads late.',
    }),
  })
  .prefault({})
  .meta({ title: 'Freshness' });

export const duplicatesPolicy = z
  .strictObject({
    similarity: z.number().min(0.5).max(1).default(0.8).meta({
      title: 'Share of columns in common',
      description: 'Of all the columns that two tables have between them, from 0.5 to 1.',
    }),
    minColumns: z.int().min(2).default(5).meta({
      title: 'Fewest columns',
      description: 'Smaller tables look alike by chance, and are not compared.',
    }),
    variantWords: phrases([]).meta({
      title: 'Words that tell tables apart',
      description:
        'More words, such as brands or markets, that mark a table or schema as holding different rows.',
    }),
  })
  .prefault({})
  .meta({ title: 'Duplicates' });

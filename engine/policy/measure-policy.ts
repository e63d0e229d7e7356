import * as z from 'zod';

/** The search keeps a few bytes for each combination, and sorts them. */
const MAX_SEARCH_SIZE = 5_000_000;

export const measurePolicy = z
  .strictObject({
    k: z.int().min(2).default(5).meta({
      title: 'Smallest safe group',
      description:
        'The k in k-anonymity: how many people must share each combination of quasi-identifier values.',
    }),
    l: z.int().min(1).default(2).meta({
      title: 'Sensitive values in each group',
      description:
        'The l in l-diversity: how many different values of the sensitive column every group must hold.',
    }),
    criticalShare: z.number().min(0).max(1).default(0.2).meta({
      title: 'Critical share',
      description:
        'The verdict is critical when someone is unique and at least this share of people is in groups smaller than k.',
    }),
    maxSuppression: z.number().min(0).max(1).default(0.04).meta({
      title: 'Rows that a fix may remove',
      description: 'The largest share of rows that a fix may remove (suppress) to reach k. 0.04 means 4%.',
    }),
    searchLimit: z.int().min(1).max(MAX_SEARCH_SIZE).default(500_000).meta({
      title: 'Largest exact search',
      description:
        'If there are more ways to generalise the columns than this, Lineament shows the best fix that it finds, though a better one may exist.',
    }),
  })
  .prefault({})
  .meta({ title: 'Re-identification risk' });

export type MeasurePolicy = z.output<typeof measurePolicy>;

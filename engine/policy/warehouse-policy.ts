import * as z from 'zod';

export const warehousePolicy = z
  .strictObject({
    timeoutSeconds: z.number().positive().max(3600).default(60).meta({
      title: 'Time-out of a query',
      description:
        'In seconds. A query that compares fixes gets this for each one that it counts, up to an hour.',
    }),
    queryBudget: z.int().min(1).max(10_000).default(9).meta({
      title: 'Maximum queries when comparing fixes',
      description:
        'Each query reads the table once, and counts many fixes. Measuring the table first takes one more. At this limit, Lineament stops and shows the best fixes found so far.',
    }),
    maxGigabytes: z.number().positive().max(1_000_000).default(100).meta({
      title: 'Most gigabytes that a query may read',
      description:
        'On a warehouse that bills by the bytes read, such as BigQuery, a larger query is not run.',
    }),
    trustDays: z.int().positive().default(90).meta({
      title: 'Days until a Clear measurement expires',
      description:
        'After that, the finding goes back to the severity that it had before the table was measured.',
    }),
    nominatedColumns: z.int().min(0).max(20).default(4).meta({
      title: 'Columns that the assistant may nominate',
      description:
        'A nomination with more columns is vetoed, because with enough columns everybody is unique. Set 0 to veto every nomination.',
    }),
  })
  .prefault({})
  .meta({ title: 'Measuring in a warehouse' });

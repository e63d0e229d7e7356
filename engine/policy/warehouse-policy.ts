import * as z from 'zod';

export const warehousePolicy = z
  .strictObject({
    timeoutSeconds: z.number().positive().max(3600).default(60).meta({
      title: 'Time-out of a query',
      description: 'In seconds.',
    }),
    queryBudget: z.int().min(1).max(10_000).default(120).meta({
      title: 'Queries for comparing fixes',
      description: 'Each one reads the whole table. When they run out, the best fixes so far are shown.',
    }),
    trustDays: z.int().positive().default(90).meta({
      title: 'Days for which a clear measurement holds',
      description: 'After that, its finding returns to its unmeasured severity.',
    }),
    nominatedColumns: z.int().min(0).max(20).default(4).meta({
      title: 'Columns that the assistant may nominate',
      description: 'Enough columns single anybody out, so more are vetoed. 0 vetoes every nomination.',
    }),
  })
  .prefault({})
  .meta({ title: 'Measuring in a warehouse' });

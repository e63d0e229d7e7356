import * as z from 'zod';

export const warehousePolicy = z
  .strictObject({
    timeoutSeconds: z.number().positive().max(3600).default(60).meta({
      title: 'Time-out of a query',
      description: 'In seconds.',
    }),
    queryBudget: z.int().min(1).max(10_000).default(120).meta({
      title: 'Maximum queries when comparing fixes',
      description:
        'Each query reads the whole table. At this limit, Lineament stops and shows the best fixes found so far.',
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

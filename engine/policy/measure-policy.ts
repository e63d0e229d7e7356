import * as z from 'zod';

export const measurePolicy = z
  .strictObject({
    k: z.int().min(2).default(5).meta({ title: 'Smallest safe group', description: 'The k to reach.' }),
  })
  .prefault({})
  .meta({ title: 'Re-identification risk' });

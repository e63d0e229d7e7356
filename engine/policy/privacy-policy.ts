import * as z from 'zod';
import { FAMILIES } from './families';
import { phrases } from './fields';

export const privacyPolicy = z
  .strictObject({
    minFamilies: z.int().min(2).max(FAMILIES.length).default(2).meta({
      title: 'Families that must meet',
      description: 'How many kinds of fact, such as location and birth date, make a convergence.',
    }),
    ignoredFamilies: z.array(z.enum(FAMILIES)).default([]).meta({
      title: 'Families to leave out',
      description: 'They stay in the register, and cause no finding.',
    }),
    lookupTables: phrases([]).meta({
      title: 'More words for lookup tables',
      description: 'A table with one of these in its name, and no person in it, is the root of nothing.',
    }),
  })
  .prefault({})
  .meta({ title: 'Privacy across lineage' });

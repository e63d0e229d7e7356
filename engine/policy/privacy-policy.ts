import * as z from 'zod';
import { FAMILIES } from './categories';
import { phrases } from './fields';

/** `table.column`, with as much of the table's name as tells it apart, or a field's URN. */
const columnReference = z.string().trim().min(1).max(4000);

export const privacyPolicy = z
  .strictObject({
    minFamilies: z.int().min(2).max(FAMILIES.length).default(2).meta({
      title: 'Minimum kinds of quasi-identifier',
      description:
        'A table is reported when at least this many kinds of quasi-identifier, such as location and birth date, come together in it from different sources.',
    }),
    ignoredFamilies: z.array(z.enum(FAMILIES)).default([]).meta({
      title: 'Kinds of quasi-identifier to ignore',
      description:
        'Such columns are still listed under Personal data, but do not count as quasi-identifiers in findings.',
    }),
    lookupTables: phrases([]).meta({
      title: 'More words for lookup tables',
      description:
        'A table with one of these words in its name and no people in it, such as a list of postcodes, is treated as reference data and not as a source of personal data.',
    }),
    keys: z.array(z.strictObject({ column: columnReference, references: columnReference })).default([]),
  })
  .prefault({})
  .meta({ title: 'Privacy across lineage' });

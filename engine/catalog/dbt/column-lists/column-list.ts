import * as z from 'zod';

// Stored in snapshots, so only add fates and optional fields.

/** What Jinja writes in place of a column once its table lacks it. */
const fateSchema = z.enum([
  /** Nothing, since it lists the columns that the warehouse has. */
  'left-out',
  /** The same, if it is seen to list them all. Otherwise its names may come from a variable. */
  'left-out-if-whole',
  /** NULL, or another default. */
  'null',
  /** The name as before, so that the SQL fails. */
  'kept',
  'unknown',
]);

/** A stretch of a model's compiled SQL whose Jinja asks the warehouse for a table's columns, or may. */
export const columnListSchema = z.object({
  span: z.tuple([z.number(), z.number()]),
  /** Where that Jinja begins in the model's code. */
  line: z.number(),
  /** The URNs of the tables that it asks about. Absent where the code does not show which. */
  tables: z.array(z.string()).optional(),
  /** It fills in a column that one of those tables lacks. */
  pads: z.boolean(),
  /** By a name in lower case, for those that the Jinja itself holds. */
  named: z.array(z.tuple([z.string(), fateSchema])),
  others: fateSchema,
  /** Names that it holds and did not write, as in a test of whether the table has a column. */
  sought: z.array(z.string()),
});

export type Fate = z.output<typeof fateSchema>;
export type ColumnList = z.output<typeof columnListSchema>;

// Apart from the functions that use their types, so that measuring in the browser does not load Zod.
import * as z from 'zod';
import { DATE_UNITS } from './ladders/steps';

/** The steps that show nobody a column's values. */
export const blindStepSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('keep') }),
  z.object({ kind: z.literal('date'), unit: z.enum(DATE_UNITS) }),
  z.object({ kind: z.literal('prefix'), length: z.number() }),
  z.object({ kind: z.literal('band'), width: z.number() }),
  z.object({ kind: z.literal('rare'), share: z.number(), minRows: z.number() }),
  z.object({ kind: z.literal('drop') }),
]);

export const questionSchema = z.object({
  columns: z.array(z.string()),
  person: z.string().nullish(),
  sensitive: z.string().nullish(),
  /** `database.schema.table`, where the warehouse's name is not the catalog's. */
  table: z.string().nullish(),
});

export const countRowSchema = z.object({
  size: z.number(),
  /** How many values of the sensitive column each of these groups has. */
  variety: z.number().optional(),
  groups: z.number(),
  // Where people are counted. Without these, a person counts in each of their groups.
  rows: z.number().optional(),
  /** Those whose smallest group is one of these. */
  people: z.number().optional(),
  /** Those whose group with the fewest sensitive values is one of these. */
  peopleByVariety: z.number().optional(),
});

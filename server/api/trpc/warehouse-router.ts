import * as z from 'zod';
import { text } from '@/server/platform/input';
import { saveConnection } from '@/server/warehouse/connections';
import { chooseFix, compareTableFixes, getBundle } from '@/server/warehouse/fix-table';
import { getQuery, getTableState, measureTable } from '@/server/warehouse/measure-table';
import { inCatalog, procedure, router, rowId } from './trpc';

const name = text(1000);
const names = z.array(name).max(2_000);
const ofTable = inCatalog.extend({ urn: text(4000) });
// There is no field for SQL: every query is built on the server.
const asked = ofTable.extend({
  question: z.object({
    columns: z.array(name).max(200),
    person: name.nullish(),
    sensitive: name.nullish(),
    table: name.nullish(),
  }),
});
const ofMeasurement = inCatalog.extend({ measurementId: rowId });
const ofFix = ofMeasurement.extend({ index: z.int().nonnegative() });

export const warehouseRouter = router({
  table: procedure('read')
    .input(ofTable)
    .query(({ ctx, input }) => getTableState(ctx, input)),
  query: procedure('read')
    .input(asked)
    .query(({ ctx, input }) => getQuery(ctx, input)),
  measure: procedure('approve')
    .input(asked.extend({ pasted: z.string().max(1_000_000).nullish() }))
    .mutation(({ ctx, input, signal }) => measureTable(ctx, input, signal)),
  compare: procedure('approve')
    .input(ofMeasurement)
    .mutation(({ ctx, input, signal }) => compareTableFixes(ctx, input, signal)),
  choose: procedure('approve')
    .input(ofFix)
    .mutation(({ ctx, input }) => chooseFix(ctx, input)),
  bundle: procedure('read')
    .input(ofFix.extend({ keep: names.optional(), confirmed: names.optional() }))
    .query(({ ctx, input }) => getBundle(ctx, input)),
  connect: procedure('administer')
    .input(inCatalog.extend({ platform: text(100), address: text(10_000).nullable() }))
    .mutation(({ ctx, input }) => saveConnection(ctx, input)),
});

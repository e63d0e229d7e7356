import * as z from 'zod';
import { text } from '@/server/platform/input';
import { saveConnection } from '@/server/warehouse/connections';
import { chooseFix, compareTableFixes, getBundle } from '@/server/warehouse/fix-table';
import { estimateCost, getQuery, getTableState, measureTable } from '@/server/warehouse/measure-table';
import { tryConnection } from '@/server/warehouse/try-connection';
import { inCatalog, mutation, query, router, rowId } from './trpc';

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
const address = z.union([
  text(30_000),
  z.object({ signIn: text(100).nullable(), values: z.record(text(100), z.string().max(10_000)) }),
]);
const ofMeasurement = inCatalog.extend({ measurementId: rowId });
const ofFix = ofMeasurement.extend({ index: z.int().nonnegative() });

export const warehouseRouter = router({
  table: query('read', ofTable, getTableState),
  query: query('read', asked, getQuery),
  estimate: query('approve', asked, estimateCost),
  measure: mutation('approve', asked.extend({ pasted: z.string().max(1_000_000).nullish() }), measureTable),
  compare: mutation('approve', ofMeasurement, compareTableFixes),
  choose: mutation('approve', ofFix, chooseFix),
  bundle: query('read', ofFix.extend({ keep: names.optional(), confirmed: names.optional() }), getBundle),
  test: mutation('administer', ofTable.extend({ address }), tryConnection),
  connect: mutation(
    'administer',
    inCatalog.extend({
      platform: text(100),
      address: address.nullable(),
      isUnchecked: z.boolean().optional(),
    }),
    saveConnection,
  ),
});

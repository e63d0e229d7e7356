import * as z from 'zod';
import { listCatalogs } from '@/server/core/catalogs/list-catalogs';
import {
  addDemoCatalog,
  connectCatalog,
  importCatalog,
  removeCatalog,
  testConnection,
  updateCatalog,
} from '@/server/core/catalogs/manage-catalogs';
import { cancelScan, requestScan } from '@/server/core/scans/request-scan';
import { requiredText, text } from '@/server/platform/input';
import { inCatalog, mutation, noInput, query, router } from './trpc';

const naming = z.object({
  name: requiredText(100, 'Give the catalog a name.'),
  webUrl: text(2000).nullish(),
});
const connection = z.object({
  url: requiredText(2000, 'Give the address of DataHub.'),
  token: text(10_000).trim().nullish(),
});
const uploadIds = z.array(text(100)).min(1, 'Choose a file.').max(1000);

export const catalogsRouter = router({
  list: query('read', noInput, listCatalogs),
  // A mutation, so that the token never travels in a URL.
  test: mutation('administer', connection, testConnection),
  connect: mutation('administer', naming.extend(connection.shape), connectCatalog),
  import: mutation('administer', naming.extend({ uploadIds }), importCatalog),
  addDemo: mutation('administer', noInput, addDemoCatalog),
  update: mutation(
    'administer',
    inCatalog.extend(naming.shape).extend(connection.partial().shape),
    updateCatalog,
  ),
  remove: mutation('administer', inCatalog, removeCatalog),
  rescan: mutation(
    'scan',
    inCatalog.extend({ uploadIds: uploadIds.optional(), acceptLoss: z.boolean().optional() }),
    requestScan,
  ),
  cancelScan: mutation('scan', inCatalog, cancelScan),
});

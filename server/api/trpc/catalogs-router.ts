import * as z from 'zod';
import { getAccess, setAccess } from '@/server/auth/catalog-members';
import { listCatalogs } from '@/server/core/catalogs/list-catalogs';
import {
  addDemoCatalog,
  connectCatalog,
  importCatalog,
  testConnection,
  updateCatalog,
} from '@/server/core/catalogs/manage-catalogs';
import { listRemovedCatalogs, removeCatalog } from '@/server/core/catalogs/remove-catalog';
import { cancelScan, requestScan } from '@/server/core/scans/request-scan';
import { requiredText, text } from '@/server/platform/input';
import { inCatalog, mutation, noInput, query, router } from './trpc';

const naming = z.object({
  name: requiredText(100, 'Give the catalog a name.'),
  webUrl: text(2000).nullish(),
});
const newCatalog = naming.extend({ isLimited: z.boolean().optional() });
const connection = z.object({
  url: requiredText(2000, 'Give the address of DataHub.'),
  token: text(10_000).trim().nullish(),
});
const uploadIds = z.array(text(100)).min(1, 'Choose a file.').max(1000);

export const catalogsRouter = router({
  list: query('read', noInput, listCatalogs),
  // A mutation, so that the token never travels in a URL.
  test: mutation('administer', connection, testConnection),
  connect: mutation('administer', newCatalog.extend(connection.shape), connectCatalog),
  import: mutation('administer', newCatalog.extend({ uploadIds }), importCatalog),
  addDemo: mutation('administer', noInput, addDemoCatalog),
  update: mutation(
    'administer',
    inCatalog.extend(naming.shape).extend(connection.partial().shape),
    updateCatalog,
  ),
  remove: mutation('administer', inCatalog, removeCatalog),
  removed: query('administer', noInput, listRemovedCatalogs),
  access: query('administer', inCatalog, getAccess),
  setAccess: mutation(
    'administer',
    inCatalog.extend({ memberIds: z.array(text(100)).max(10_000).nullable() }),
    setAccess,
  ),
  rescan: mutation(
    'scan',
    inCatalog.extend({ uploadIds: uploadIds.optional(), acceptLoss: z.boolean().optional() }),
    requestScan,
  ),
  cancelScan: mutation('scan', inCatalog, cancelScan),
});

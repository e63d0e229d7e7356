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
import { inCatalog, procedure, router } from './trpc';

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
  list: procedure('read').query(({ ctx }) => listCatalogs(ctx)),
  // A mutation, so that the token never travels in a URL.
  test: procedure('administer')
    .input(connection)
    .mutation(({ ctx, input }) => testConnection(ctx, input)),
  connect: procedure('administer')
    .input(naming.extend(connection.shape))
    .mutation(({ ctx, input }) => connectCatalog(ctx, input)),
  import: procedure('administer')
    .input(naming.extend({ uploadIds }))
    .mutation(({ ctx, input }) => importCatalog(ctx, input)),
  addDemo: procedure('administer').mutation(({ ctx }) => addDemoCatalog(ctx)),
  update: procedure('administer')
    .input(inCatalog.extend(naming.shape).extend(connection.partial().shape))
    .mutation(({ ctx, input }) => updateCatalog(ctx, input)),
  remove: procedure('administer')
    .input(inCatalog)
    .mutation(({ ctx, input }) => removeCatalog(ctx, input)),
  rescan: procedure('scan')
    .input(inCatalog.extend({ uploadIds: uploadIds.optional() }))
    .mutation(({ ctx, input }) => requestScan(ctx, input)),
  cancelScan: procedure('scan')
    .input(inCatalog)
    .mutation(({ ctx, input }) => cancelScan(ctx, input)),
});

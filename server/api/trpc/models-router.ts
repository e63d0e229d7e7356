import * as z from 'zod';
import { declareLabel, declarePair } from '@/server/models/declare';
import { listInputs, listModels } from '@/server/models/list-models';
import { text } from '@/server/platform/input';
import { inCatalog, mutation, query, router } from './trpc';

const name = text(1000);

export const modelsRouter = router({
  list: query(
    'read',
    inCatalog.extend({ search: z.string().max(1000).default(''), cursor: z.int().nonnegative().nullish() }),
    listModels,
  ),
  inputs: query('read', inCatalog.extend({ urn: name }), listInputs),
  declareLabel: mutation(
    'approve',
    inCatalog.extend({ model: name, label: z.object({ asset: name, column: name.nullable() }) }),
    declareLabel,
  ),
  declarePair: mutation('approve', inCatalog.extend({ offline: name, online: name }), declarePair),
});

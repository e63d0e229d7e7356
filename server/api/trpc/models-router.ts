import * as z from 'zod';
import { declareLabel, declarePair } from '@/server/models/declare';
import { listInputs, listModels } from '@/server/models/list-models';
import { text } from '@/server/platform/input';
import { inCatalog, procedure, router } from './trpc';

const name = text(1000);

export const modelsRouter = router({
  list: procedure('read')
    .input(
      inCatalog.extend({ search: z.string().max(1000).default(''), cursor: z.int().nonnegative().nullish() }),
    )
    .query(({ ctx, input }) => listModels(ctx, input)),
  inputs: procedure('read')
    .input(inCatalog.extend({ urn: name }))
    .query(({ ctx, input }) => listInputs(ctx, input)),
  declareLabel: procedure('approve')
    .input(inCatalog.extend({ model: name, label: z.object({ asset: name, column: name.nullable() }) }))
    .mutation(({ ctx, input }) => declareLabel(ctx, input)),
  declarePair: procedure('approve')
    .input(inCatalog.extend({ offline: name, online: name }))
    .mutation(({ ctx, input }) => declarePair(ctx, input)),
});

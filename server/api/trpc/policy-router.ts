import * as z from 'zod';
import { correctionSchema } from '@/engine/policy/pii-policy';
import { getPolicy, previewPolicy, savePolicy, setClass } from '@/server/core/policy/edit-policy';
import { exportPolicy } from '@/server/core/policy/share-policy';
import { text } from '@/server/platform/input';
import { importPolicy } from '@/server/writeback/import-policy';
import { inCatalog, procedure, router } from './trpc';

const withDraft = inCatalog.extend({ draft: z.unknown() });

export const policyRouter = router({
  get: procedure('read')
    .input(inCatalog.partial())
    .query(({ ctx, input }) => getPolicy(ctx, input)),
  preview: procedure('approve')
    .input(withDraft)
    .query(({ ctx, input }) => previewPolicy(ctx, input)),
  save: procedure('approve')
    .input(withDraft.extend({ version: z.int().nonnegative(), reason: text(2000).nullish() }))
    .mutation(({ ctx, input }) => savePolicy(ctx, input)),
  setClass: procedure('approve')
    .input(inCatalog.extend({ ...correctionSchema.shape, reason: text(2000).trim().nullish() }))
    .mutation(({ ctx, input }) => setClass(ctx, input)),
  export: procedure('read')
    .input(inCatalog)
    .query(({ ctx, input }) => exportPolicy(ctx, input)),
  import: procedure('approve')
    .input(inCatalog.extend({ file: z.object({ name: text(255), text: z.string() }).nullish() }))
    .query(({ ctx, input }) => importPolicy(ctx, input)),
});

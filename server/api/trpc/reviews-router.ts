import * as z from 'zod';
import { proposedChangeSchema } from '@/engine/change/proposed-change';
import { text } from '@/server/platform/input';
import { previewReview, suggestInventory } from '@/server/reviews/review-change';
import { getReview, listReviews, removeReview, saveReview } from '@/server/reviews/saved-reviews';
import { inCatalog, procedure, router } from './trpc';

const whatIf = inCatalog.extend({ asset: text(4000), column: text(4000), change: proposedChangeSchema });
const saved = inCatalog.extend({ id: text(100) });

export const reviewsRouter = router({
  preview: procedure('read')
    .input(whatIf)
    .query(({ ctx, input }) => previewReview(ctx, input)),
  inventory: procedure('read')
    .input(inCatalog)
    .query(({ ctx, input }) => suggestInventory(ctx, input)),
  save: procedure('triage')
    .input(whatIf)
    .mutation(({ ctx, input }) => saveReview(ctx, input)),
  get: procedure('read')
    .input(saved)
    .query(({ ctx, input }) => getReview(ctx, input)),
  list: procedure('read')
    .input(inCatalog.extend({ cursor: z.int32().nonnegative().nullish() }))
    .query(({ ctx, input }) => listReviews(ctx, input)),
  remove: procedure('triage')
    .input(saved)
    .mutation(({ ctx, input }) => removeReview(ctx, input)),
});

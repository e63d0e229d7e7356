import * as z from 'zod';
import { proposedChangeSchema } from '@/engine/change/proposed-change';
import { text } from '@/server/platform/input';
import { previewReview, suggestInventory } from '@/server/reviews/review-change';
import { getReview, listReviews, removeReview, saveReview } from '@/server/reviews/saved-reviews';
import { inCatalog, mutation, query, router } from './trpc';

const whatIf = inCatalog.extend({ asset: text(4000), column: text(4000), change: proposedChangeSchema });
const saved = inCatalog.extend({ id: text(100) });

export const reviewsRouter = router({
  preview: query('read', whatIf, previewReview),
  inventory: query('read', inCatalog, suggestInventory),
  save: mutation('triage', whatIf, saveReview),
  get: query('read', saved, getReview),
  list: query('read', inCatalog.extend({ cursor: z.int32().nonnegative().nullish() }), listReviews),
  remove: mutation('triage', saved, removeReview),
});

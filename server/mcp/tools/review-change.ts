import * as z from 'zod';
import { MAX_PATH_LENGTH } from '@/engine/catalog/long-paths';
import { proposedChangeSchema } from '@/engine/change/proposed-change';
import type { Verdict } from '@/engine/change/review';
import { reviewChange } from '@/engine/change/review-change';
import { defineTool, type Reply } from '../tool';

const ANSWERS: Record<Verdict, Reply['answer']> = {
  breaking: 'found',
  safe: 'nothing',
  'cannot-tell': 'cannot-tell',
};

export const reviewChangeTool = defineTool({
  name: 'review_change',
  title: 'Review a change',
  description: `What a change to one column would break, loudly or silently, whom to tell, and how much of the estate could be seen. The verdict is safe, breaking or cannot-tell. Nothing is changed. A path of over ${MAX_PATH_LENGTH} places has only its two ends, and omittedBefore counts the places between.`,
  input: {
    asset: z.string().max(4000).describe("The table's URN or name"),
    column: z.string().min(1).max(1000),
    change: proposedChangeSchema,
  },
  run({ context, now }, request) {
    const review = reviewChange(context.catalog, context.policy, request, now);
    const { verdict, summary, subject, change, affected, whomToTell } = review;
    const { score, terms, blindSpots, doubts, accepted } = review.coverage;
    return {
      ...{ answer: ANSWERS[verdict], summary },
      facts: { verdict, subject, change, coverage: { score, terms } },
      lists: {
        ...{ affected, blindSpots, doubts, acceptedBlindSpots: accepted },
        whomToTell: whomToTell.map(({ owner, assets }) => ({ owner, assetCount: assets.length })),
      },
    };
  },
});

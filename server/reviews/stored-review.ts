import * as z from 'zod';
import { titleOfReview } from '@/engine/change/answer';
import { reviewSchema } from '@/engine/change/review';
import type { ReviewView } from '@/engine/reports/views/change-view';
import type { Review } from '@/server/platform/db/generated/client';
import { asJson, fromJson } from '@/server/platform/db/storable';

const headlineSchema = reviewSchema
  .pick({ verdict: true, summary: true, subject: true, change: true })
  .extend({ title: z.string() });
export type ReviewHeadline = z.output<typeof headlineSchema>;

export type ReviewRow = Omit<Review, 'view'>;

export function storedOf(view: ReviewView): { headline: object; view: object } {
  const { verdict, summary, subject, change } = view.review;
  const headline: ReviewHeadline = { verdict, summary, subject, change, title: titleOfReview(view.review) };
  return { headline: asJson(headline), view: asJson(view) };
}

export function headlineOf({ headline }: ReviewRow): ReviewHeadline {
  return fromJson(headlineSchema, headline);
}

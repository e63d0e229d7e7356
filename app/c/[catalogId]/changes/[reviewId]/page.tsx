import type { Metadata } from 'next';

export { SavedReviewPage as default } from '@/components/changes/saved-review-page';

export const metadata: Metadata = { title: 'Change review' };

import type { Metadata } from 'next';

export { FindingPage as default } from '@/components/pages/finding/finding-page';

export const metadata: Metadata = { title: 'Finding' };

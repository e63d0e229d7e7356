import type { Metadata } from 'next';

export { FindingPage as default } from '@/components/findings/finding-page';

export const metadata: Metadata = { title: 'Finding' };

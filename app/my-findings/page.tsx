import type { Metadata } from 'next';

export { MyFindingsPage as default } from '@/components/pages/my-findings/my-findings-page';

export const metadata: Metadata = { title: 'My findings' };

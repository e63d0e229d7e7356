import type { Metadata } from 'next';

export { PolicyPage as default } from '@/components/policy/policy-page';

export const metadata: Metadata = { title: 'Policy' };

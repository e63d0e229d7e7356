import type { Metadata } from 'next';

export { TokensPage as default } from '@/components/team/tokens-page';

export const metadata: Metadata = { title: 'API tokens' };

import type { Metadata } from 'next';

export { JoinPage as default } from '@/components/auth/join-page';

export const metadata: Metadata = { title: 'Join' };

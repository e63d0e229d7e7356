import type { Metadata } from 'next';

export { JoinPage as default } from '@/components/team/auth/join-page';

export const metadata: Metadata = { title: 'Join' };

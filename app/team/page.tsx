import type { Metadata } from 'next';

export { TeamPage as default } from '@/components/team/team-page';

export const metadata: Metadata = { title: 'Team' };

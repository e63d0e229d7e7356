import type { Metadata } from 'next';

export { OtherTrailPage as default } from '@/components/team/audit/other-trail-page';

export const metadata: Metadata = { title: 'Audit trail' };

import type { Metadata } from 'next';

export { TrackRecordPage as default } from '@/components/approvals/track-record-page';

export const metadata: Metadata = { title: 'Track record' };

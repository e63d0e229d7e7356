import type { Metadata } from 'next';

export { RecordPage as default } from '@/components/privacy/record/record-page';

export const metadata: Metadata = { title: 'Processing record' };

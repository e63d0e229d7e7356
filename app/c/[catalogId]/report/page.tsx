import type { Metadata } from 'next';

export { ReportPage as default } from '@/components/report/report-page';

export const metadata: Metadata = { title: 'Report' };

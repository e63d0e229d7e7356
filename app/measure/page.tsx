import type { Metadata } from 'next';

export { MeasurePage as default } from '@/components/measure/measure-page';

export const metadata: Metadata = { title: 'Measure a file' };

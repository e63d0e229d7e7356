import type { Metadata } from 'next';

export { PersonalDataPage as default } from '@/components/personal-data/personal-data-page';

export const metadata: Metadata = { title: 'Personal data' };

import type { Metadata } from 'next';

export { PersonalDataPage as default } from '@/components/privacy/personal-data-page';

export const metadata: Metadata = { title: 'Personal data' };

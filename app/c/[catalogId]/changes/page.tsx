import type { Metadata } from 'next';

export { ChangesPage as default } from '@/components/changes/changes-page';

export const metadata: Metadata = { title: 'Changes' };

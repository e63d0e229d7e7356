import type { Metadata } from 'next';

export { LineagePage as default } from '@/components/lineage/lineage-page';

export const metadata: Metadata = { title: 'Lineage' };

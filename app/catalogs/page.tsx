import type { Metadata } from 'next';

export { CatalogsPage as default } from '@/components/catalogs/catalogs-page';

export const metadata: Metadata = { title: 'Catalogs' };

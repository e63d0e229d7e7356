import type { Metadata } from 'next';

export { AssetPage as default } from '@/components/pages/asset/asset-page';

export const metadata: Metadata = { title: 'Asset' };

import type { Metadata } from 'next';

export { AssetPage as default } from '@/components/assets/asset-page';

export const metadata: Metadata = { title: 'Asset' };

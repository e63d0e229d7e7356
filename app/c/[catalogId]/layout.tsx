export { CatalogLayout as default } from '@/components/pages/catalog-layout';

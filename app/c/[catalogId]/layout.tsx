export { CatalogGate as default } from '@/components/catalogs/catalog-gate';

export { NotFoundPage as default } from '@/components/shared/fallback-pages';

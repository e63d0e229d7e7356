export { NotFoundPage as default } from '@/components/shell/fallback-pages';

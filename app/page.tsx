export { HomePage as default } from '@/components/pages/home-page';

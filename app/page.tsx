export { HomePage as default } from '@/components/shell/home-page';

import type { Metadata } from 'next';

export { RulesPage as default } from '@/components/policy/rules/rules-page';

export const metadata: Metadata = { title: 'Rules' };

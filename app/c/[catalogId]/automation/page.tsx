import type { Metadata } from 'next';

export { AutomationPage as default } from '@/components/operations/automation-page';

export const metadata: Metadata = { title: 'Automation' };

import type { Metadata } from 'next';

export { AutomationPage as default } from '@/components/automation/automation-page';

export const metadata: Metadata = { title: 'Automation' };

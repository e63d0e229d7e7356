import type { Metadata } from 'next';

export { EmailPage as default } from '@/components/automation/email/email-page';

export const metadata: Metadata = { title: 'Email' };

import type { Metadata } from 'next';

export { InboxPage as default } from '@/components/inbox/inbox-page';

export const metadata: Metadata = { title: 'Inbox' };

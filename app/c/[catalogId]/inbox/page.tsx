import type { Metadata } from 'next';

export { InboxPage as default } from '@/components/findings/inbox/inbox-page';

export const metadata: Metadata = { title: 'Inbox' };

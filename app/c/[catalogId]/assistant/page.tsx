import type { Metadata } from 'next';

export { AssistantPage as default } from '@/components/assistant/assistant-page';

export const metadata: Metadata = { title: 'Assistant' };

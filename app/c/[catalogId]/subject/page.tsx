import type { Metadata } from 'next';

export { SubjectPage as default } from '@/components/privacy/subject/subject-page';

export const metadata: Metadata = { title: 'Find a person' };

import type { Metadata } from 'next';

export { SignInPage as default } from '@/components/auth/sign-in-page';

export const metadata: Metadata = { title: 'Sign in' };

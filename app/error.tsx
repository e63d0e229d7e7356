'use client';

export { CrashPage as default } from '@/components/shared/fallback-pages';

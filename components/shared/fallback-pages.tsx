'use client';

import { CircleAlert, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, ButtonLink } from '@/components/shared/ui/button';
import { PageBar } from './page';
import { EmptyState } from './ui/states';

export function NotFoundPage(): ReactNode {
  return (
    <>
      <PageBar title="Not found" />
      <EmptyState
        icon={SearchX}
        title="There is nothing at this address"
        action={<ButtonLink href="/">Go to the start</ButtonLink>}
      >
        The link may be mistyped, or its catalog may have been removed.
      </EmptyState>
    </>
  );
}

export function CrashPage({ error, reset }: { error: Error; reset(): void }): ReactNode {
  return (
    <>
      <PageBar title="Error" />
      <EmptyState
        icon={CircleAlert}
        title="This page could not be displayed"
        action={<Button onClick={reset}>Try again</Button>}
      >
        Your findings and decisions are safe. {error.message}
      </EmptyState>
    </>
  );
}

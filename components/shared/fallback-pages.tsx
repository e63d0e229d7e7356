'use client';

import { CircleAlert, SearchX } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { PageBar, PageTitle } from './page';
import { Button, buttonClass } from './ui/button';
import { EmptyState } from './ui/states';

export function NotFoundPage(): ReactNode {
  return (
    <>
      <PageBar>
        <PageTitle>Not found</PageTitle>
      </PageBar>
      <EmptyState
        icon={SearchX}
        title="There is nothing at this address"
        action={
          <Link href="/" className={buttonClass()}>
            Go to the start
          </Link>
        }
      >
        The link may be mistyped, or its catalog may have been removed.
      </EmptyState>
    </>
  );
}

export function CrashPage({ error, reset }: { error: Error; reset(): void }): ReactNode {
  return (
    <>
      <PageBar>
        <PageTitle>Error</PageTitle>
      </PageBar>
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

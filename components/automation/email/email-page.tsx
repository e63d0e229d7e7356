'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { DeliveryList, POLL_MS } from '@/components/automation/delivery-list';
import { useTRPC } from '@/components/shared/api/trpc';
import { PageBar, PageBody } from '@/components/shared/page';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { useMay, useSession } from '@/components/shared/use-session';
import { DigestSection } from './digest-section';
import { MailServerSection } from './mail-server-section';
import { PreferencesSection } from './preferences-section';

/** With no sign-in there is nobody to write to but destinations, so it shows only the mail server. */
export function EmailPage(): ReactNode {
  const { hasSignIn } = useSession();
  const isAdmin = useMay('administer');
  const hasServer = useQuery(useTRPC().mail.preferences.queryOptions()).data?.hasMailServer;
  return (
    <>
      <PageBar title="Email" />
      <PageBody>
        <div className="mx-auto max-w-4xl space-y-6 p-6">
          {isAdmin && <MailServerSection />}
          {hasSignIn && isAdmin && hasServer && <DigestSection />}
          {hasSignIn && <PreferencesSection />}
          {hasSignIn && isAdmin && hasServer && <SentSection />}
        </div>
      </PageBody>
    </>
  );
}

function SentSection(): ReactNode {
  const trpc = useTRPC();
  const query = useQuery(trpc.mail.sent.queryOptions(undefined, { refetchInterval: POLL_MS }));
  const retry = useMutation(trpc.mail.retry.mutationOptions());
  return (
    <Section title="Sent to people" aside="Mail to a destination is on its catalog's Automation page">
      <Loaded query={query}>
        {(deliveries) => (
          <div className={BOX_CLASS}>
            <DeliveryList
              deliveries={deliveries}
              isRetrying={retry.isPending}
              onRetry={(id) => retry.mutate({ id })}
            />
          </div>
        )}
      </Loaded>
    </Section>
  );
}

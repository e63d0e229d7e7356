'use client';

import { useQuery } from '@tanstack/react-query';
import { BellOff, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { WorkersNotice } from '@/components/catalogs/workers-notice';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { Button } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import { useMay, useSession } from '@/components/shared/use-session';
import { POLL_MS } from './delivery-list';
import { MailServerSection } from './email/mail-server-section';
import { OwnerMailSection } from './email/owner-mail-section';
import { FollowSection } from './follow-section';
import { ScheduleSection } from './schedule-section';
import { WebhookCard } from './webhook-card';
import { AddWebhookDialog } from './webhook-dialogs';

export function AutomationPage(): ReactNode {
  const isAdmin = useMay('administer');
  const { hasSignIn } = useSession();
  const [isAdding, setIsAdding] = useState(false);
  const add = (
    <Button needs="administer" className="text-ink" onClick={() => setIsAdding(true)}>
      <Plus /> Add a destination
    </Button>
  );
  return (
    <>
      <PageBar title="Automation" />
      <PageBody>
        <div className="mx-auto max-w-4xl space-y-6 p-6">
          <WorkersNotice />
          <FollowSection />
          <ScheduleSection />
          <Section title="Notifications" aside={add}>
            {isAdmin ? <Webhooks /> : <Notice>Only an admin can see where findings are sent.</Notice>}
          </Section>
          {isAdmin && (hasSignIn ? <OwnerMailSection /> : <MailServerSection isHiddenIfUnset />)}
        </div>
      </PageBody>
      {isAdding && <AddWebhookDialog onClose={() => setIsAdding(false)} />}
    </>
  );
}

function Webhooks(): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(
    useTRPC().operations.webhooks.queryOptions({ catalogId }, { refetchInterval: POLL_MS }),
  );
  return (
    <Loaded query={query}>
      {(webhooks) =>
        webhooks.length === 0 ? (
          <div className={BOX_CLASS}>
            <EmptyState icon={BellOff} title="Nobody is told of new findings">
              Add a Slack channel, an email address or a webhook. After each scan it hears of the findings
              that are new, have come back or have got worse. Findings that you already have are not sent.
            </EmptyState>
          </div>
        ) : (
          <div className="space-y-3">
            {webhooks.map((webhook) => (
              <WebhookCard key={webhook.id} webhook={webhook} />
            ))}
          </div>
        )
      }
    </Loaded>
  );
}

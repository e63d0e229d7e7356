import { useMutation } from '@tanstack/react-query';
import { Hash, ListFilter, Mail, Pencil, Send, Trash2, Webhook } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button, IconButton } from '@/components/shared/ui/button';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { useNotify } from '@/components/shared/ui/toast';
import type { WebhookView } from '@/server/automation/outbox/deliveries';
import { DeliveryList } from './delivery-list';
import { describeInterests } from './interest-fields';
import { SettingRow } from './setting-row';
import { InterestsDialog, KINDS, RemoveWebhookDialog, RenameWebhookDialog } from './webhook-dialogs';

const ICONS = { slack: Hash, webhook: Webhook, email: Mail };

export function WebhookCard({ webhook }: { webhook: WebhookView }): ReactNode {
  const trpc = useTRPC();
  const notify = useNotify();
  const { id, kind, name, label, deliveries } = webhook;
  const named = { catalogId: useCatalog().catalogId, id };
  const [dialog, setDialog] = useState<'interests' | 'rename' | 'remove' | null>(null);
  const retry = useMutation(trpc.operations.retryDelivery.mutationOptions());
  const test = useMutation(
    trpc.operations.testWebhook.mutationOptions({
      onSuccess: ({ error }) =>
        notify({
          text: error ? `The test failed. ${error}` : 'The test was delivered.',
          isError: error !== null,
        }),
    }),
  );

  return (
    <article aria-label={name ?? label} className={BOX_CLASS}>
      <SettingRow
        icon={ICONS[kind]}
        title={name ?? KINDS[kind].name}
        lines={[label, describeInterests(webhook)]}
      >
        <Button disabled={test.isPending} onClick={() => test.mutate(named)}>
          <Send /> Send a test
        </Button>
        <IconButton label="Choose what it gets" onClick={() => setDialog('interests')}>
          <ListFilter />
        </IconButton>
        <IconButton label="Rename" onClick={() => setDialog('rename')}>
          <Pencil />
        </IconButton>
        <IconButton label="Remove" onClick={() => setDialog('remove')}>
          <Trash2 />
        </IconButton>
      </SettingRow>
      <DeliveryList
        deliveries={deliveries}
        isRetrying={retry.isPending}
        onRetry={(deliveryId) => retry.mutate({ ...named, id: deliveryId })}
      />
      {dialog === 'interests' && <InterestsDialog webhook={webhook} onClose={() => setDialog(null)} />}
      {dialog === 'rename' && <RenameWebhookDialog webhook={webhook} onClose={() => setDialog(null)} />}
      {dialog === 'remove' && <RemoveWebhookDialog webhook={webhook} onClose={() => setDialog(null)} />}
    </article>
  );
}

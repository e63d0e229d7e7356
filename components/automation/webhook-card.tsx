import { useMutation } from '@tanstack/react-query';
import { Hash, Pencil, Send, Trash2, Webhook } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button, IconButton } from '@/components/shared/ui/button';
import { Chip, type Tone } from '@/components/shared/ui/chip';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { Options } from '@/components/shared/ui/select-field';
import { formatTime, TimeAgo } from '@/components/shared/ui/time';
import { useNotify } from '@/components/shared/ui/toast';
import type { Severity } from '@/engine/base/severity';
import type { DeliveryView, WebhookView } from '@/server/automation/webhooks/deliveries';
import { KINDS, MIN_SEVERITIES, RemoveWebhookDialog, RenameWebhookDialog } from './webhook-dialogs';

export function WebhookCard({ webhook }: { webhook: WebhookView }): ReactNode {
  const trpc = useTRPC();
  const notify = useNotify();
  const { id, kind, name, label, leastSeverity, deliveries } = webhook;
  const named = { catalogId: useCatalog().catalogId, id };
  const [dialog, setDialog] = useState<'rename' | 'remove' | null>(null);
  const update = useMutation(trpc.operations.updateWebhook.mutationOptions());
  const test = useMutation(
    trpc.operations.testWebhook.mutationOptions({
      onSuccess: ({ error }) =>
        notify({
          text: error ? `The test failed. ${error}` : 'The test was delivered.',
          isError: error !== null,
        }),
    }),
  );
  const Icon = kind === 'slack' ? Hash : Webhook;

  return (
    <article aria-label={name ?? label} className={BOX_CLASS}>
      <div className="flex items-center gap-3 px-4 py-3 max-md:flex-wrap">
        <Icon className="size-5 text-muted" />
        <div className="min-w-0 flex-1 max-md:basis-3/5">
          <h3 className="truncate font-medium">{name ?? KINDS[kind].name}</h3>
          <p className="truncate text-muted">{label}</p>
        </div>
        <select
          aria-label="Least severity"
          className="h-7 rounded-md border bg-surface px-1.5"
          value={update.isPending ? update.variables.leastSeverity : leastSeverity}
          onChange={({ target }) => update.mutate({ ...named, leastSeverity: target.value as Severity })}
        >
          <Options options={MIN_SEVERITIES} />
        </select>
        <Button disabled={test.isPending} onClick={() => test.mutate(named)}>
          <Send /> Send a test
        </Button>
        <IconButton label="Rename" onClick={() => setDialog('rename')}>
          <Pencil />
        </IconButton>
        <IconButton label="Remove" onClick={() => setDialog('remove')}>
          <Trash2 />
        </IconButton>
      </div>
      {deliveries.length === 0 ? (
        <p className="bg-canvas px-4 py-2 text-muted">Nothing has been sent yet.</p>
      ) : (
        <ul aria-label="Deliveries" className="divide-y bg-canvas">
          {deliveries.map((delivery) => (
            <DeliveryRow key={delivery.id} delivery={delivery} />
          ))}
        </ul>
      )}
      {dialog === 'rename' && <RenameWebhookDialog webhook={webhook} onClose={() => setDialog(null)} />}
      {dialog === 'remove' && <RemoveWebhookDialog webhook={webhook} onClose={() => setDialog(null)} />}
    </article>
  );
}

function stateOf({ status, error }: DeliveryView): [string, Tone] {
  if (status === 'pending') return error ? ['Retrying', 'medium'] : ['Sending', 'accent'];
  return status === 'delivered' ? ['Delivered', 'good'] : ['Failed', 'critical'];
}

function DeliveryRow({ delivery }: { delivery: DeliveryView }): ReactNode {
  const { catalogId } = useCatalog();
  const retry = useMutation(useTRPC().operations.retryDelivery.mutationOptions());
  const { id, status, headline, error, attempts, isTest, at, nextAttemptAt } = delivery;
  const [state, tone] = stateOf(delivery);
  return (
    <li className="flex items-center gap-x-3 px-4 py-2 max-md:flex-wrap">
      <span className="flex w-18 shrink-0">
        <Chip tone={tone}>{state}</Chip>
      </span>
      <div className="min-w-0 flex-1 max-md:basis-3/5">
        <p>{headline}</p>
        {error && (
          <p className="text-muted text-xs">
            {error} {attempts > 1 && `Tried ${attempts} times.`}{' '}
            {nextAttemptAt && `Next attempt: ${formatTime(nextAttemptAt)}.`}
          </p>
        )}
      </div>
      {status === 'failed' && !isTest && (
        <Button disabled={retry.isPending} onClick={() => retry.mutate({ catalogId, id })}>
          Send again
        </Button>
      )}
      <span className="shrink-0 text-muted">
        <TimeAgo at={at} />
      </span>
    </li>
  );
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { EMAIL_ROUTE } from '@/components/shared/routes';
import { Button, ButtonLink } from '@/components/shared/ui/button';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { useCopy } from '@/components/shared/ui/copy-button';
import { Dialog, FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Notice } from '@/components/shared/ui/notice';
import { Segmented } from '@/components/shared/ui/segmented';
import { pick } from '@/engine/base/collections';
import type { WebhookView } from '@/server/automation/outbox/deliveries';
import { EVERYTHING, InterestFields, type Interests } from './interest-fields';

const SECRET = 'Stored encrypted, and not shown again.';

export const KINDS = {
  slack: {
    name: 'Slack',
    placeholder: 'https://hooks.slack.com/services/…',
    hint: `The URL of a Slack incoming webhook. ${SECRET}`,
  },
  webhook: {
    name: 'Webhook',
    placeholder: 'https://…',
    hint: `Lineament sends it a signed JSON POST request. ${SECRET}`,
  },
  email: {
    name: 'Email',
    placeholder: 'data-governance@example.com',
    hint: 'A person or a mailing list. Whoever reads it needs no account.',
  },
};

const NAME_FIELD = {
  label: 'Name',
  maxLength: 100,
  placeholder: '#data-governance',
  hint: 'Optional. It tells this destination from the others, here and in the audit trail.',
};

export function AddWebhookDialog({ onClose }: { onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const [kind, setKind] = useState<WebhookView['kind']>('slack');
  const [url, setUrl] = useState('');
  const [name, setName] = useState('');
  const [interests, setInterests] = useState(EVERYTHING);
  const trpc = useTRPC();
  const lacksServer = useQuery(trpc.mail.server.queryOptions()).data === null && kind === 'email';
  const add = useMutation(
    trpc.operations.addWebhook.mutationOptions({
      ...INLINE_ERROR,
      onSuccess({ secret }) {
        if (!secret) onClose();
      },
    }),
  );
  if (add.data?.secret) return <SecretDialog secret={add.data.secret} onClose={onClose} />;
  return (
    <FormDialog
      title="Add a destination"
      description="After each scan, Lineament sends it the findings that are new, have come back or have got worse."
      onClose={onClose}
      onSubmit={() => add.mutate({ catalogId, kind, url, name, ...interests })}
      error={add.error}
      submitLabel="Add"
      isDisabled={add.isPending || lacksServer}
    >
      <Segmented
        label="Kind"
        options={(['slack', 'email', 'webhook'] as const).map((value) => ({
          value,
          label: KINDS[value].name,
        }))}
        value={kind}
        onChange={setKind}
      />
      {lacksServer && (
        <Notice action={<ButtonLink href={EMAIL_ROUTE}>Set one up</ButtonLink>}>
          Email needs a mail server.
        </Notice>
      )}
      <Field
        label="Address"
        type={kind === 'email' ? 'email' : 'url'}
        required
        autoComplete="off"
        placeholder={KINDS[kind].placeholder}
        hint={KINDS[kind].hint}
        value={url}
        onChange={setUrl}
      />
      <Field {...NAME_FIELD} value={name} onChange={setName} />
      <InterestFields value={interests} onChange={setInterests} />
    </FormDialog>
  );
}

function SecretDialog({ secret, onClose }: { secret: string; onClose(): void }): ReactNode {
  const copy = useCopy();
  return (
    <Dialog
      holdsWork
      title="Keep the signing secret"
      description="Your receiver can use this secret, with any Standard Webhooks library, to verify that a message came from this console. Copy it now: it cannot be shown again."
      onClose={onClose}
    >
      <CodeBlock label="Signing secret">{secret}</CodeBlock>
      <div className="mt-4 flex justify-end gap-2">
        <Button onClick={() => copy(secret, 'the secret')}>
          <Copy /> Copy
        </Button>
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

interface WebhookDialogProps {
  webhook: WebhookView;
  onClose(): void;
}

export function InterestsDialog({ webhook, onClose }: WebhookDialogProps): ReactNode {
  const { catalogId } = useCatalog();
  const [interests, setInterests] = useState<Interests>(
    pick(webhook, ['leastSeverity', 'owners', 'domains', 'detectors', 'hasAlerts']),
  );
  const update = useMutation(
    useTRPC().operations.updateWebhook.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title={`Choose what ${webhook.name ?? webhook.label} gets`}
      description="Messages that are queued already are still sent."
      onClose={onClose}
      onSubmit={() => update.mutate({ catalogId, id: webhook.id, ...interests })}
      error={update.error}
      submitLabel="Save"
      isDisabled={update.isPending}
    >
      <InterestFields value={interests} onChange={setInterests} />
    </FormDialog>
  );
}

export function RenameWebhookDialog({ webhook, onClose }: WebhookDialogProps): ReactNode {
  const { catalogId } = useCatalog();
  const [name, setName] = useState(webhook.name ?? '');
  const rename = useMutation(
    useTRPC().operations.renameWebhook.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title="Rename this destination"
      description={`Its address stays ${webhook.label}`}
      onClose={onClose}
      onSubmit={() => rename.mutate({ catalogId, id: webhook.id, name })}
      error={rename.error}
      submitLabel="Rename"
      isDisabled={rename.isPending}
    >
      <Field {...NAME_FIELD} value={name} onChange={setName} />
    </FormDialog>
  );
}

export function RemoveWebhookDialog({ webhook, onClose }: WebhookDialogProps): ReactNode {
  const { catalogId } = useCatalog();
  const remove = useMutation(useTRPC().operations.removeWebhook.mutationOptions(INLINE_ERROR));
  return (
    <FormDialog
      title={`Stop notifying ${webhook.name ?? webhook.label}?`}
      description="Its address is deleted, and messages that are still queued for it are not sent."
      onClose={onClose}
      onSubmit={() => remove.mutate({ catalogId, id: webhook.id })}
      error={remove.error}
      submitLabel="Remove destination"
      isDangerous
      isDisabled={remove.isPending}
    />
  );
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { Send, Server, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { SettingRow } from '@/components/automation/setting-row';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { Button, IconButton } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Notice } from '@/components/shared/ui/notice';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { useNotify } from '@/components/shared/ui/toast';
import { useSession } from '@/components/shared/use-session';
import { MailServerDialog, SECURITIES } from './mail-server-dialog';

export function MailServerSection({ isHiddenIfUnset = false }): ReactNode {
  const { hasSignIn } = useSession();
  const query = useQuery(useTRPC().mail.server.queryOptions());
  const [dialog, setDialog] = useState<'edit' | 'test' | 'remove' | null>(null);
  const close = (): void => setDialog(null);
  if (isHiddenIfUnset && !query.data) return null;
  const uses = hasSignIn ? 'assignments, mentions, invitations and what is due' : 'new findings and alerts';
  return (
    <Section title="Mail server" aside="One for all catalogs">
      <Loaded query={query}>
        {(server) => (
          <div className={BOX_CLASS}>
            {server ? (
              <SettingRow
                isOn
                icon={Server}
                title={`Mail is sent from ${server.from}`}
                lines={[
                  `${server.host}, port ${server.port} · ${SECURITIES[server.security]} · ${server.user ? `as ${server.user}` : 'no login'}`,
                ]}
              >
                <Button onClick={() => setDialog('test')}>
                  <Send /> Test the server
                </Button>
                <Button onClick={() => setDialog('edit')}>Change the server</Button>
                <IconButton label="Remove the mail server" onClick={() => setDialog('remove')}>
                  <Trash2 />
                </IconButton>
              </SettingRow>
            ) : (
              <SettingRow
                icon={Server}
                title="This console sends no email"
                lines={[`With an SMTP server, it can email ${uses}.`]}
              >
                <Button look="primary" onClick={() => setDialog('edit')}>
                  Set up a mail server
                </Button>
              </SettingRow>
            )}
            {dialog === 'edit' && (
              <MailServerDialog stored={server} onSaved={() => setDialog('test')} onClose={close} />
            )}
            {dialog === 'test' && <TestDialog onEdit={() => setDialog('edit')} onClose={close} />}
            {dialog === 'remove' && <RemoveDialog onClose={close} />}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function TestDialog({ onEdit, onClose }: { onEdit(): void; onClose(): void }): ReactNode {
  const notify = useNotify();
  const [to, setTo] = useState(useSession().person?.email ?? '');
  const test = useMutation(
    useTRPC().mail.test.mutationOptions({
      ...INLINE_ERROR,
      onSuccess({ error }, sent) {
        if (error) return;
        notify({ text: `The mail server took the test for ${sent.to}.` });
        onClose();
      },
    }),
  );
  return (
    <FormDialog
      title="Send a test"
      description="The settings are saved. A test shows whether they work."
      onClose={onClose}
      onSubmit={() => test.mutate({ to })}
      error={test.error}
      actions={test.data?.error && <Button onClick={onEdit}>Change the server</Button>}
      submitLabel={test.isPending ? 'Sending…' : 'Send'}
      isDisabled={test.isPending}
    >
      <Field required label="To" type="email" value={to} onChange={setTo} />
      {test.data?.error && <Notice tone="critical">{test.data.error}</Notice>}
    </FormDialog>
  );
}

function RemoveDialog({ onClose }: { onClose(): void }): ReactNode {
  const remove = useMutation(
    useTRPC().mail.removeServer.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title="Remove the mail server?"
      description="Its password is deleted, and no email is sent. Whatever is still queued is marked as failed."
      onClose={onClose}
      onSubmit={() => remove.mutate({})}
      error={remove.error}
      submitLabel="Remove"
      isDangerous
      isDisabled={remove.isPending}
    />
  );
}

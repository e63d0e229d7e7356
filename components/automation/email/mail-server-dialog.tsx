import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field, Labelled } from '@/components/shared/ui/field';
import { Notice } from '@/components/shared/ui/notice';
import { Options, SelectField } from '@/components/shared/ui/select-field';
import type { SmtpSettings } from '@/server/automation/mail/smtp-settings';

type Security = SmtpSettings['security'];
type Draft = Omit<SmtpSettings, 'port'> & { port: string };

export const SECURITIES: Record<Security, string> = {
  starttls: 'STARTTLS',
  tls: 'TLS',
  none: 'No encryption',
};
const USUAL_PORTS: Record<Security, string> = { starttls: '587', tls: '465', none: '25' };
const BLANK: Draft = { host: '', port: '587', security: 'starttls', user: '', from: '', certificate: '' };

interface MailServerDialogProps {
  stored: SmtpSettings | null;
  onSaved(): void;
  onClose(): void;
}

export function MailServerDialog({ stored, onSaved, onClose }: MailServerDialogProps): ReactNode {
  const [draft, setDraft] = useState(stored ? { ...stored, port: String(stored.port) } : BLANK);
  const [password, setPassword] = useState('');
  const save = useMutation(useTRPC().mail.setServer.mutationOptions({ ...INLINE_ERROR, onSuccess: onSaved }));
  const bind = (key: keyof Draft): { value: string; onChange(value: string): void } => ({
    value: draft[key],
    onChange: (value) => setDraft({ ...draft, [key]: value }),
  });
  const setSecurity = (security: Security): void => {
    const port = draft.port === USUAL_PORTS[draft.security] ? USUAL_PORTS[security] : draft.port;
    setDraft({ ...draft, security, port });
  };
  const submit = (): void => {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    save.mutate({ settings: { ...draft, port: Number(draft.port) }, password, timeZone });
  };

  return (
    <FormDialog
      title={stored ? 'Change the mail server' : 'Set up a mail server'}
      description="Your company's SMTP relay, or a mail service's."
      onClose={onClose}
      onSubmit={submit}
      error={save.error}
      submitLabel="Save"
      isDisabled={save.isPending}
    >
      <Field required label="Server" placeholder="smtp.example.com" autoComplete="off" {...bind('host')} />
      <div className="grid grid-cols-2 gap-3">
        <SelectField label="Encryption" value={draft.security} onChange={setSecurity}>
          <Options options={SECURITIES} />
        </SelectField>
        <Field required label="Port" type="number" min={1} max={65_535} {...bind('port')} />
      </div>
      {draft.security === 'none' && (
        <Notice tone="medium">
          Anybody on the network between here and the server can read findings and invitation links.
        </Notice>
      )}
      <div className="grid grid-cols-2 gap-3">
        <Field label="User name" autoComplete="off" hint="Empty if it asks for no login." {...bind('user')} />
        <Field
          label="Password"
          type="password"
          autoComplete="new-password"
          placeholder={stored?.user ? 'As before' : undefined}
          hint="Stored encrypted, and not shown again."
          value={password}
          onChange={setPassword}
        />
      </div>
      <Field required label="Send from" type="email" placeholder="lineament@example.com" {...bind('from')} />
      {draft.security !== 'none' && (
        <details open={Boolean(stored?.certificate)} className="space-y-2">
          <summary className="cursor-pointer text-muted">
            Its certificate is signed by our own authority
          </summary>
          <Labelled
            label="The authority's certificate"
            hint="It is trusted for this server, in place of the public authorities."
          >
            {(controlProps) => (
              <textarea
                {...controlProps}
                rows={3}
                placeholder="-----BEGIN CERTIFICATE-----"
                className="w-full rounded-md border border-line-strong bg-surface p-2.5 font-mono text-xs"
                value={draft.certificate}
                onChange={({ target }) => setDraft({ ...draft, certificate: target.value })}
              />
            )}
          </Labelled>
        </details>
      )}
    </FormDialog>
  );
}

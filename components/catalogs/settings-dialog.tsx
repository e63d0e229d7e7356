import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import type { CatalogView } from '@/server/core/catalogs/list-catalogs';
import { WEB_ADDRESS_FIELD } from './connect-dialog';

export interface CatalogDialogProps {
  catalog: CatalogView;
  onClose(): void;
}

export function SettingsDialog({ catalog, onClose }: CatalogDialogProps): ReactNode {
  const [name, setName] = useState(catalog.name);
  const [url, setUrl] = useState(catalog.url ?? undefined);
  const [token, setToken] = useState('');
  const [webUrl, setWebUrl] = useState(catalog.webUrl ?? '');
  const update = useMutation(
    useTRPC().catalogs.update.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title={`Settings of ${catalog.name}`}
      description={`Findings and decisions stay as they are.${catalog.kind === 'datahub' ? ' A new address or token is checked before it is saved.' : ''}`}
      onClose={onClose}
      onSubmit={() => update.mutate({ catalogId: catalog.id, name, url, token, webUrl })}
      error={update.error}
      submitLabel={update.isPending ? 'Saving…' : 'Save'}
      isDisabled={update.isPending}
    >
      <Field label="Name" required maxLength={100} value={name} onChange={setName} />
      {catalog.kind === 'datahub' && (
        <>
          <Field label="Address" type="url" required value={url} onChange={setUrl} />
          <Field
            label="Access token"
            type="password"
            autoComplete="off"
            hint={catalog.hasToken ? 'Leave it empty to keep the stored token.' : undefined}
            value={token}
            onChange={setToken}
          />
        </>
      )}
      <Field {...WEB_ADDRESS_FIELD} value={webUrl} onChange={setWebUrl} />
    </FormDialog>
  );
}

export function RemoveDialog({ catalog, onClose }: CatalogDialogProps): ReactNode {
  const remove = useMutation(useTRPC().catalogs.remove.mutationOptions(INLINE_ERROR));
  return (
    <FormDialog
      title={`Remove ${catalog.name}?`}
      description="Its findings, policy and approvals are deleted from this console for good. Its audit trail is kept, and you can open it from this page. DataHub and your files are not touched."
      onClose={onClose}
      onSubmit={() => remove.mutate({ catalogId: catalog.id })}
      error={remove.error}
      submitLabel="Remove catalog"
      isDangerous
      isDisabled={remove.isPending}
    />
  );
}

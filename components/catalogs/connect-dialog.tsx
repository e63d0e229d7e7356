import { useMutation, useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { routesOf } from '@/components/shared/routes';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { describeWrites } from './describe-writes';
import { DiagnosisList } from './diagnosis-list';
import { LimitField } from './limit-field';

export const WEB_ADDRESS_FIELD = {
  label: 'DataHub web address',
  type: 'url',
  placeholder: 'http://localhost:9002',
  hint: 'Optional. It adds “Open in DataHub” links to findings and assets.',
};

export function ConnectDialog({ onClose }: { onClose(): void }): ReactNode {
  const trpc = useTRPC();
  const router = useRouter();
  const [url, setUrl] = useState('');
  const [token, setToken] = useState('');
  const [name, setName] = useState('DataHub');
  const [typedWebUrl, setWebUrl] = useState<string | null>(null);
  const [isLimited, setIsLimited] = useState(false);
  // A new catalog starts with the console's policy.
  const policy = useQuery(trpc.policy.get.queryOptions({})).data?.policy;
  const test = useMutation(trpc.catalogs.test.mutationOptions(INLINE_ERROR));
  const connect = useMutation(
    trpc.catalogs.connect.mutationOptions({
      ...INLINE_ERROR,
      onSuccess: (id) => router.push(routesOf(id).overview),
    }),
  );

  // A verdict holds only for the address and token that it was given for.
  const diagnosis = test.variables?.url === url && test.variables.token === token ? test.data : undefined;
  const webUrl = typedWebUrl ?? diagnosis?.webAddress ?? '';
  const testLabel = test.isPending ? 'Checking…' : 'Check connection';
  return (
    <FormDialog
      title="Connect DataHub"
      description={`Lineament reads DataHub's metadata, and writes a fix to DataHub when somebody approves it. ${policy ? describeWrites(policy.writeBack) : ''}`}
      onClose={onClose}
      onSubmit={() =>
        diagnosis?.ok ? connect.mutate({ url, token, name, webUrl, isLimited }) : test.mutate({ url, token })
      }
      error={test.error ?? connect.error}
      submitLabel={diagnosis?.ok ? 'Connect and scan' : testLabel}
      isDisabled={test.isPending || connect.isPending || connect.isSuccess}
    >
      <Field
        label="Address"
        type="url"
        required
        placeholder="http://localhost:8080"
        hint="The address of DataHub's metadata service (GMS), or of your DataHub Cloud. On a quickstart it is port 8080, with no token."
        value={url}
        onChange={setUrl}
      />
      <Field
        label="Access token"
        type="password"
        autoComplete="off"
        hint="From Settings → Access Tokens in DataHub. It is stored encrypted and never shown again."
        value={token}
        onChange={setToken}
      />
      <div aria-live="polite" className="empty:hidden">
        {diagnosis && <DiagnosisList diagnosis={diagnosis} />}
      </div>
      {diagnosis?.ok && (
        <>
          <Field label="Name" required maxLength={100} value={name} onChange={setName} />
          <Field {...WEB_ADDRESS_FIELD} value={webUrl} onChange={setWebUrl} />
          <LimitField value={isLimited} onChange={setIsLimited} />
        </>
      )}
    </FormDialog>
  );
}

import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR } from '@/components/shared/api/api-provider';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { platformName } from '@/engine/catalog/platforms';
import type { WarehouseTable } from '@/engine/risk/warehouse/describe-table';

const HINTS: Record<string, string> = {
  duckdb: 'duckdb:/path/to/file.duckdb, on the machine that runs this console. It is opened read-only.',
  postgresql: 'postgres://user:password@host/database. Queries run in a read-only transaction.',
  snowflake:
    'snowflake://user:password@account?warehouse=NAME&role=NAME. Give it a role that can only select.',
};

interface ConnectionDialogProps {
  table: WarehouseTable;
  isConnected: boolean;
  onClose(): void;
}

export function ConnectionDialog({
  table: { platform, grammar },
  isConnected,
  onClose,
}: ConnectionDialogProps): ReactNode {
  const { catalogId } = useCatalog();
  const [address, setAddress] = useState('');
  const connect = useMutation(
    useTRPC().warehouse.connect.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title={`Connect ${platformName(platform)}`}
      description="For all of this catalog's tables on that platform. The address is stored encrypted, and is never shown again."
      onClose={onClose}
      onSubmit={() => connect.mutate({ catalogId, platform, address })}
      error={connect.error}
      actions={
        <>
          {isConnected && (
            <Button look="danger" onClick={() => connect.mutate({ catalogId, platform, address: null })}>
              Disconnect
            </Button>
          )}
          <Button type="submit" look="primary" disabled={connect.isPending}>
            Save
          </Button>
        </>
      }
    >
      <Field
        label="Address"
        required
        type={grammar === 'duckdb' ? 'text' : 'password'}
        autoComplete="off"
        hint={HINTS[grammar ?? '']}
        value={address}
        onChange={setAddress}
      />
    </FormDialog>
  );
}

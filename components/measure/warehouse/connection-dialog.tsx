import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { platformName } from '@/engine/catalog/platforms';
import type { TableState } from '@/server/warehouse/measure-table';

interface ConnectionDialogProps {
  state: TableState;
  onClose(): void;
}

export function ConnectionDialog({ state, onClose }: ConnectionDialogProps): ReactNode {
  const { platform } = state.table;
  const { catalogId } = useCatalog();
  const [address, setAddress] = useState('');
  const connect = useMutation(
    useTRPC().warehouse.connect.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title={`Connect ${platformName(platform)}`}
      description="For all of this catalog's tables on that platform. The address is checked, stored encrypted, and never shown again."
      onClose={onClose}
      onSubmit={() => connect.mutate({ catalogId, platform, address })}
      error={connect.error}
      actions={
        <>
          {state.connection !== null && (
            <Button look="danger" onClick={() => connect.mutate({ catalogId, platform, address: null })}>
              Disconnect
            </Button>
          )}
          {connect.isError && connect.variables.address === address && !connect.variables.isUnchecked && (
            <Button onClick={() => connect.mutate({ catalogId, platform, address, isUnchecked: true })}>
              Save without checking
            </Button>
          )}
          <Button type="submit" look="primary" disabled={connect.isPending}>
            {connect.isPending ? 'Saving…' : 'Save'}
          </Button>
        </>
      }
    >
      <Field
        label="Address"
        required
        type={state.addressField?.isSecret ? 'password' : 'text'}
        autoComplete="off"
        hint={state.addressField?.hint}
        value={address}
        onChange={setAddress}
      />
    </FormDialog>
  );
}

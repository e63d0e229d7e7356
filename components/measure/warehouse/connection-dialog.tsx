import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Notice } from '@/components/shared/ui/notice';
import { platformName } from '@/engine/catalog/platforms';
import type { TableState } from '@/server/warehouse/measure-table';
import { type ConnectionDraft, ConnectionFields } from './connection-fields';

interface ConnectionDialogProps {
  state: TableState;
  form: NonNullable<TableState['form']>;
  onClose(): void;
}

export function ConnectionDialog({ state, form, onClose }: ConnectionDialogProps): ReactNode {
  const { platform, urn, relation } = state.table;
  const { catalogId } = useCatalog();
  const { warehouse } = useTRPC();
  const [draft, setDraft] = useState<ConnectionDraft>({
    signIn: form.signIns[0]?.name ?? null,
    values: {},
    address: null,
  });
  const connect = useMutation(warehouse.connect.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }));
  const test = useMutation(warehouse.test.mutationOptions(INLINE_ERROR));
  const address = draft.address ?? { signIn: draft.signIn, values: draft.values };
  const isBusy = connect.isPending || test.isPending;

  // An outcome is about what was typed at the time.
  const forget = (): void => {
    connect.reset();
    test.reset();
  };
  const save = (isUnchecked: boolean): void => {
    forget();
    connect.mutate({ catalogId, platform, address, isUnchecked });
  };
  const tryOut = (): void => {
    forget();
    test.mutate({ catalogId, urn, address });
  };

  return (
    <FormDialog
      title={`Connect ${platformName(platform)}`}
      description={`For all of this catalog's tables on that platform. What you enter is stored encrypted, and its secrets are never shown again. ${form.note}`}
      onClose={onClose}
      onSubmit={() => save(false)}
      error={connect.error ?? test.error}
      actions={
        <>
          <div role="status" className="order-first mb-2 w-full empty:hidden">
            {test.data && (
              <Notice tone={test.data.tableFault ? 'medium' : 'good'}>
                {test.data.tableFault
                  ? `Connected to ${test.data.label}, but could not read ${relation.join('.')}. ${test.data.tableFault}`
                  : `Connected to ${test.data.label}, and found ${relation.join('.')}.`}
              </Notice>
            )}
          </div>
          {state.connection !== null && (
            <Button look="danger" onClick={() => connect.mutate({ catalogId, platform, address: null })}>
              Disconnect
            </Button>
          )}
          {connect.isError && connect.variables.isUnchecked === false && (
            <Button onClick={() => save(true)}>Save without checking</Button>
          )}
          <Button
            disabled={isBusy}
            onClick={({ currentTarget }) => currentTarget.form?.reportValidity() && tryOut()}
          >
            {test.isPending ? 'Testing…' : 'Test connection'}
          </Button>
          <Button type="submit" look="primary" disabled={isBusy}>
            {connect.isPending ? 'Saving…' : 'Save'}
          </Button>
        </>
      }
    >
      <ConnectionFields
        form={form}
        draft={draft}
        onChange={(changed) => {
          if (!connect.isPending) forget();
          setDraft(changed);
        }}
      />
    </FormDialog>
  );
}

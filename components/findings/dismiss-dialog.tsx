import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Segmented } from '@/components/shared/ui/segmented';
import { DAY } from '@/components/shared/ui/time';
import { count } from '@/engine/base/prose';

const DURATIONS = [
  { value: 0, label: 'No expiry' },
  { value: 7, label: '7 days' },
  { value: 30, label: '30 days' },
  { value: 90, label: '90 days' },
  { value: 365, label: '1 year' },
];

interface DismissDialogProps {
  ids: string[];
  onDismissed(changed: number): void;
  onClose(): void;
}

export function DismissDialog({ ids, onDismissed, onClose }: DismissDialogProps): ReactNode {
  const { catalogId } = useCatalog();
  const [reason, setReason] = useState('');
  const [days, setDays] = useState(0);
  const dismiss = useMutation(
    useTRPC().findings.dismiss.mutationOptions({ ...INLINE_ERROR, onSuccess: onDismissed }),
  );
  return (
    <FormDialog
      title={ids.length === 1 ? 'Dismiss this finding' : `Dismiss ${count(ids.length, 'finding')}`}
      description="A dismissed finding stays dismissed after a rescan. It reopens if it spreads to another column or its severity rises."
      onClose={onClose}
      onSubmit={() =>
        dismiss.mutate({
          catalogId,
          ids,
          reason,
          until: days ? new Date(Date.now() + days * DAY).toISOString() : null,
        })
      }
      error={dismiss.error}
      submitLabel="Dismiss"
      isDisabled={dismiss.isPending}
    >
      <Field
        label="Reason"
        required
        maxLength={2000}
        hint="It is kept in the finding's history."
        value={reason}
        onChange={setReason}
      />
      <Segmented label="Expiry" options={DURATIONS} value={days} onChange={setDays} />
    </FormDialog>
  );
}

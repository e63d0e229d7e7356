import { type ReactNode, useState } from 'react';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { DAY } from '@/components/shared/ui/time';
import type { CoverageGap } from '@/engine/change/review';
import { usePolicyEdit } from './use-policy-edit';

const DEFAULT_DAYS = 30;

const dayIn = (days: number): string => new Date(Date.now() + days * DAY).toISOString().slice(0, 10);

export function AcceptDialog({ gap, onClose }: { gap: CoverageGap; onClose(): void }): ReactNode {
  const [reason, setReason] = useState('');
  const [until, setUntil] = useState(dayIn(DEFAULT_DAYS));
  const { apply, isReady, error } = usePolicyEdit(onClose);
  const only = gap.kind === 'missing-sql' || gap.kind === 'queried' ? gap.kind : undefined;
  const entry = { platform: gap.platform, asset: gap.asset, only, reason, until };
  return (
    <FormDialog
      title="Accept this blind spot"
      description={`${gap.reason} If you accept this, it stops blocking reviews, fixes and pull requests until the date below. They will still mention it.`}
      onClose={onClose}
      onSubmit={() =>
        apply(({ acceptedBlindSpots }) => ({ acceptedBlindSpots: [...acceptedBlindSpots, entry] }), reason)
      }
      error={error}
      submitLabel="Accept"
      isDisabled={!isReady}
    >
      <Field label="Why" required maxLength={2000} value={reason} onChange={setReason} />
      <Field label="Until" type="date" required min={dayIn(0)} value={until} onChange={setUntil} />
    </FormDialog>
  );
}

import { useMutation } from '@tanstack/react-query';
import { Calendar } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Segmented } from '@/components/shared/ui/segmented';
import { useNotify } from '@/components/shared/ui/toast';
import { formatDay } from '@/engine/base/duration';
import { count } from '@/engine/base/prose';
import { type InboxStatus, NEEDS_ATTENTION } from '@/engine/findings/inbox';
import { formatDueDay } from './due-chip';

const WAYS = [
  { value: false, label: 'To a date' },
  { value: true, label: 'By the policy, from today' },
];

interface Target {
  id: string;
  shelf: InboxStatus;
  dueAt: string | null;
}

/** Moves the due dates of those among the findings that need attention. */
export function DueDateButton({ findings }: { findings: readonly Target[] }): ReactNode {
  // Kept from when the dialog opened, since a scan may change the list behind it.
  const [moving, setMoving] = useState<Target[] | null>(null);
  const targets = findings.filter(({ shelf }) => NEEDS_ATTENTION.includes(shelf));
  const dueAt = targets.length === 1 ? targets[0]?.dueAt : null;
  return (
    <>
      {targets.length > 0 && (
        <Button needs="triage" title="Move the due date" onClick={() => setMoving(targets)}>
          <Calendar /> {dueAt ? `Due ${formatDueDay(dueAt)}` : 'Due date'}
        </Button>
      )}
      {moving && <DueDateDialog targets={moving} onClose={() => setMoving(null)} />}
    </>
  );
}

function DueDateDialog({ targets, onClose }: { targets: Target[]; onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const notify = useNotify();
  const [isByPolicy, setIsByPolicy] = useState(false);
  const [day, setDay] = useState(targets[0]?.dueAt?.slice(0, 10) ?? '');
  const [reason, setReason] = useState('');
  const move = useMutation(
    useTRPC().findings.reschedule.mutationOptions({
      ...INLINE_ERROR,
      onSuccess(changed) {
        notify({ text: changed > 0 ? `Moved ${count(changed, 'due date')}.` : 'No due date changed.' });
        onClose();
      },
    }),
  );
  const ids = targets.map(({ id }) => id);
  return (
    <FormDialog
      title={ids.length === 1 ? 'Move the due date' : `Move ${count(ids.length, 'due date')}`}
      description="A finding is overdue once its day has ended in UTC. If its severity rises, the date may come forward again."
      onClose={onClose}
      onSubmit={() => move.mutate({ catalogId, ids, day: isByPolicy ? null : day, reason })}
      error={move.error}
      submitLabel="Move"
      isDisabled={move.isPending}
    >
      <Segmented label="How to move it" options={WAYS} value={isByPolicy} onChange={setIsByPolicy} />
      {!isByPolicy && (
        <Field
          label="Due date"
          type="date"
          required
          min={formatDay(Date.now())}
          value={day}
          onChange={setDay}
        />
      )}
      <Field
        label="Reason"
        required
        maxLength={2000}
        hint="It is kept in the history and the audit trail."
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  );
}

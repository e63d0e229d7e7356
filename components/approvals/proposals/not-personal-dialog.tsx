import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Loaded } from '@/components/shared/ui/states';
import { useNotify } from '@/components/shared/ui/toast';
import { count } from '@/engine/base/prose';
import type { ProposalPreview } from '@/server/writeback/preview-proposals';
import { countChanges, EMPTY_DRAFT, problemOf, requestOf } from './draft';
import { StepHeader, StepList } from './step-list';

interface NotPersonalDialogProps {
  id: string;
  group: ProposalPreview['groups'][number];
  onClose(): void;
}

export function NotPersonalDialog({ id, group, onClose }: NotPersonalDialogProps): ReactNode {
  const { catalogId } = useCatalog();
  const trpc = useTRPC();
  const notify = useNotify();
  const [reason, setReason] = useState('');
  const [draft, setDraft] = useState(EMPTY_DRAFT);
  const subject = { catalogId, id, group: group.key };
  const removal = useQuery(
    trpc.approvals.preview.queryOptions({ ...subject, labels: 'unlabel' }, { enabled: group.isLabelled }),
  );
  const declare = useMutation(
    trpc.approvals.notPersonal.mutationOptions({
      ...INLINE_ERROR,
      onSuccess(result) {
        if (problemOf(result)) return;
        notify({ text: `Recorded in the policy that ${group.title} is not personal data.` });
        onClose();
      },
    }),
  );
  const removed = removal.data && countChanges(removal.data, draft) > 0 ? removal.data : null;

  return (
    <FormDialog
      isWide={group.isLabelled}
      title="This is not personal data"
      description={`${group.title} and its copies will no longer be reported. The decision is kept as an exception in the policy.`}
      onClose={onClose}
      onSubmit={() => declare.mutate({ ...subject, reason })}
      error={declare.error ?? problemOf(declare.data)}
      actions={
        <>
          <Button type="submit" look="primary" disabled={declare.isPending}>
            {removed ? 'Record, and keep the label' : 'Record the decision'}
          </Button>
          {removed && (
            <Button
              look="danger"
              disabled={declare.isPending}
              onClick={() => declare.mutate({ ...subject, reason, removal: requestOf(removed, draft) })}
            >
              Record, and remove it from {count(countChanges(removed, draft), 'column')}
            </Button>
          )}
        </>
      }
    >
      <Field label="Reason" required maxLength={2000} value={reason} onChange={setReason} />
      {group.isLabelled && (
        <div className="rounded-lg border py-2">
          <p className="px-3 font-medium">It is labelled as personal. Remove the label too?</p>
          <StepHeader />
          <Loaded query={removal}>
            {(preview) => (
              <StepList
                steps={preview?.steps.filter(({ role }) => role === 'fix') ?? []}
                draft={draft}
                onChange={setDraft}
              />
            )}
          </Loaded>
        </div>
      )}
    </FormDialog>
  );
}

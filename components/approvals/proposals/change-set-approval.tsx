import { type QueryKey, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { ApprovalRow } from '@/components/approvals/approval-row';
import { useWriteProgress } from '@/components/approvals/use-write-progress';
import { readAgain } from '@/components/shared/api/read-again';
import { useCatalog } from '@/components/shared/catalog-context';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { Notice } from '@/components/shared/ui/notice';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { useOnChange } from '@/components/shared/ui/use-on-change';
import type { Consent } from '@/server/writeback/approve';
import type { ChangeSetPreview, ChangeSetResult } from '@/server/writeback/change-sets';
import { ApprovalFooter } from './approval-footer';
import { consentTo, countChanges, EMPTY_DRAFT, problemOf } from './draft';
import { PrivilegeNotice } from './privilege-notice';
import { ApproveChangesButton } from './proposal-controls';
import { StepHeader, StepList } from './step-list';

interface ChangeSetApprovalProps {
  preview: ChangeSetPreview;
  /** Of the query that gave the preview, which is read again as the writer goes on. */
  queryKey: QueryKey;
  result: ChangeSetResult | undefined;
  isBusy: boolean;
  onApprove(consent: Consent): void;
}

/** What approving a change set would write, and what became of its earlier approvals. */
export function ChangeSetApproval({
  preview,
  queryKey,
  result,
  isBusy,
  onApprove,
}: ChangeSetApprovalProps): ReactNode {
  const [draft, setDraft] = useState(EMPTY_DRAFT);
  const [isOpen, setIsOpen] = useState(true);
  useRefreshAfterWrites(queryKey);
  const { title, steps, approvals } = preview;
  const changes = countChanges(preview, draft);
  const problem = problemOf(result);
  const isWriting = approvals.some(({ status }) => status === 'pending');
  const isDone = approvals.length > 0 && steps.every(({ isAlreadySo }) => isAlreadySo);

  return (
    <section aria-label={title} className={BOX_CLASS}>
      {!isWriting && !isDone && (
        <div>
          <div className="flex min-h-11 items-center gap-x-3 gap-y-1.5 max-md:flex-wrap max-md:justify-end max-md:*:first:basis-full bg-accent-soft py-1.5 pr-2 pl-3">
            <DisclosureButton isOpen={isOpen} onToggle={setIsOpen}>
              <span className="shrink-0 font-semibold text-accent">Proposal</span>
              <span className="font-medium md:truncate">{title}</span>
            </DisclosureButton>
            <ApproveChangesButton
              look="primary"
              changes={changes}
              isBusy={isBusy}
              onApprove={() => onApprove(consentTo(preview, draft))}
            />
          </div>
          {problem && (
            <div className="p-1.5">
              <Notice tone="critical">{problem}</Notice>
            </div>
          )}
          <PrivilegeNotice steps={steps} draft={draft} onChange={setDraft} className="p-1.5" />
          {isOpen && (
            <>
              <StepHeader />
              <StepList steps={steps} draft={draft} onChange={setDraft} />
              <div className="py-3">
                <ApprovalFooter steps={steps} draft={draft} onChange={setDraft} />
              </div>
            </>
          )}
        </div>
      )}
      {approvals
        .filter((approval, index) => index === 0 || approval.canUndo || approval.canRetry)
        .map((approval) => (
          <ApprovalRow key={approval.id} approval={approval} />
        ))}
    </section>
  );
}

/** Reads a query again whenever an approval or a scan begins or ends. */
export function useRefreshAfterWrites(queryKey: QueryKey): void {
  const queryClient = useQueryClient();
  const marker = useWriteProgress(useCatalog().catalogId)?.marker;
  useOnChange(marker, () => void readAgain(queryClient, { queryKey }));
}

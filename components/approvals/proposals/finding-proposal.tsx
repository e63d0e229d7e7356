import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { ApprovalRow } from '@/components/approvals/approval-row';
import { explainError, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { RequirePermission } from '@/components/shared/require-permission';
import { Button } from '@/components/shared/ui/button';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { Notice } from '@/components/shared/ui/notice';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { useMay } from '@/components/shared/use-session';
import { count } from '@/engine/base/prose';
import { EMPTY_DRAFT, problemOf, requestOf } from './draft';
import { PrivilegeNotice } from './privilege-notice';
import { ApproveButton, TrackRecordNote } from './proposal-controls';
import { ProposalDetails } from './proposal-details';

/** A finding's proposal, and what has been approved for it. */
export function FindingProposal({ id }: { id: string }): ReactNode {
  const { catalogId } = useCatalog();
  const trpc = useTRPC();
  const mayApprove = useMay('approve');
  const [draft, setDraft] = useState(EMPTY_DRAFT);
  const [isOpen, setIsOpen] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  const approvals =
    useQuery(trpc.approvals.list.queryOptions({ catalogId, findingId: id })).data?.approvals ?? [];
  const query = useQuery(
    trpc.approvals.preview.queryOptions(
      { catalogId, id, ...draft.choices },
      { placeholderData: keepPreviousData, enabled: mayApprove },
    ),
  );
  const approve = useMutation(
    trpc.approvals.approve.mutationOptions({
      onSuccess: ([result]) => setIsOpen(problemOf(result) !== null),
    }),
  );
  const preview = query.data;
  const problem = problemOf(approve.data?.[0]);
  const isWriting = approvals.some(({ status }) => status === 'pending');
  if (preview === null && approvals.length === 0) return null;

  return (
    <section aria-label="Proposal" className={BOX_CLASS}>
      {query.error ? (
        <div className="p-1.5">
          <Notice tone="critical" action={<Button onClick={() => query.refetch()}>Try again</Button>}>
            The proposal could not be compared with the catalog. {explainError(query.error)}
          </Notice>
        </div>
      ) : (
        preview === undefined && (
          <div className="p-1.5">
            <RequirePermission permission="approve" what="Previewing and approving a fix">
              <p className="flex h-8 items-center px-1.5 text-muted">Reading the catalog for a proposal…</p>
            </RequirePermission>
          </div>
        )
      )}
      {preview && !query.error && !isWriting && (
        <>
          <div className="flex min-h-11 items-center gap-x-3 gap-y-1.5 max-md:flex-wrap max-md:justify-end max-md:*:first:basis-full bg-accent-soft py-1.5 pr-2 pl-3">
            <DisclosureButton isOpen={isOpen} onToggle={setIsOpen}>
              <span className="shrink-0 font-semibold text-accent">Proposal</span>
              <span className="flex min-w-0 flex-wrap gap-x-2">
                <span className="wrap-anywhere font-medium md:truncate">{preview.summary}</span>
                <span className="text-muted underline">
                  {isOpen ? 'Hide' : 'Show'} before and after
                  {preview.files.length > 0 && `, and ${count(preview.files.length, 'repair file')}`}
                </span>
              </span>
            </DisclosureButton>
            <TrackRecordNote preview={preview} />
            <ApproveButton
              {...{ preview, draft }}
              look="primary"
              isBusy={approve.isPending || query.isPlaceholderData}
              onOpen={() => setIsOpen(true)}
              onApprove={() => approve.mutate({ catalogId, items: [requestOf(preview, draft)] })}
            />
          </div>
          {problem && (
            <div className="p-1.5">
              <Notice tone="critical">{problem}</Notice>
            </div>
          )}
          <PrivilegeNotice steps={preview.steps} draft={draft} onChange={setDraft} className="p-1.5" />
          {isOpen && <ProposalDetails preview={preview} draft={draft} onChange={setDraft} />}
        </>
      )}
      {approvals
        .filter((approval, index) => showsAll || index === 0 || approval.canUndo || approval.canRetry)
        .map((approval) => (
          <ApprovalRow key={approval.id} approval={approval} />
        ))}
      {!showsAll && approvals.slice(1).some(({ canUndo, canRetry }) => !canUndo && !canRetry) && (
        <Button look="ghost" className="m-1" onClick={() => setShowsAll(true)}>
          Show earlier changes
        </Button>
      )}
    </section>
  );
}

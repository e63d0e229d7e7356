import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import {
  ChangeSetApproval,
  useRefreshAfterWrites,
} from '@/components/approvals/proposals/change-set-approval';
import { explainError, useTRPC } from '@/components/shared/api/trpc';
import { RequirePermission } from '@/components/shared/require-permission';
import { Button } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { Loaded } from '@/components/shared/ui/states';
import type { Place } from '@/engine/catalog/place';
import type { ProposedChange } from '@/engine/change/proposed-change';
import type { ChangeRequest } from '@/engine/change/review-change';
import { ContractForms } from './contract-forms';
import { ExistingContracts } from './existing-contracts';

export interface ContractPanelProps {
  catalogId: string;
  subject: Place;
  change: ProposedChange;
}

type Request = ChangeRequest & { catalogId: string };

/** The contract that would have caught a change: its two forms, its approval, and how the table's contracts stand. */
export function ContractPanel({ catalogId, subject, change }: ContractPanelProps): ReactNode {
  const request = { catalogId, asset: subject.asset, column: subject.column ?? '', change };
  const options = useTRPC().contracts.get.queryOptions(request, { placeholderData: keepPreviousData });
  const query = useQuery(options);
  useRefreshAfterWrites(options.queryKey);
  return (
    <Loaded query={query}>
      {(view) =>
        'obstacle' in view ? (
          <Notice>No contract can be drafted. {view.obstacle}</Notice>
        ) : (
          <div className="space-y-3">
            <p className="wrap-anywhere">
              <span className="font-medium">The promise:</span> {view.draft.summary}
            </p>
            <ContractForms draft={view.draft} />
            <ExistingContracts standing={view.standing} />
            <RequirePermission permission="approve" what="Writing the contract">
              <Approval key={JSON.stringify(request)} request={request} />
            </RequirePermission>
          </div>
        )
      }
    </Loaded>
  );
}

function Approval({ request }: { request: Request }): ReactNode {
  const trpc = useTRPC();
  const options = trpc.contracts.preview.queryOptions(request);
  const query = useQuery(options);
  const approve = useMutation(trpc.contracts.approve.mutationOptions());
  if (query.error) {
    return (
      <Notice tone="critical" action={<Button onClick={() => query.refetch()}>Try again</Button>}>
        The contract could not be compared with the catalog. {explainError(query.error)}
      </Notice>
    );
  }
  if (!query.data)
    return <p className="flex h-11 items-center rounded-lg border px-3 text-muted">Reading the catalog…</p>;
  return (
    <ChangeSetApproval
      preview={query.data}
      queryKey={options.queryKey}
      result={approve.data}
      isBusy={approve.isPending}
      onApprove={(consent) => approve.mutate({ ...request, ...consent })}
    />
  );
}

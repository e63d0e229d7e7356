import { useMutation, useQuery } from '@tanstack/react-query';
import { RefreshCw, Undo2 } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button, buttonClass } from '@/components/shared/ui/button';
import { Capped } from '@/components/shared/ui/capped';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { ReasonInput } from '@/components/shared/ui/field';
import { Loaded } from '@/components/shared/ui/states';
import { TimeAgo } from '@/components/shared/ui/time';
import type { ApprovalView } from '@/server/writeback/list-approvals';
import { StatusChip, useApprovalStatus, WRITE_STATUSES } from './approval-status';

export function ApprovalRow({
  approval,
  linksFinding,
}: {
  approval: ApprovalView;
  linksFinding?: boolean;
}): ReactNode {
  const { catalogId, routes } = useCatalog();
  const trpc = useTRPC();
  const approvalStatus = useApprovalStatus(approval);
  const [choice, setChoice] = useState<boolean | null>(null);
  const [reason, setReason] = useState('');
  const undo = useMutation(trpc.approvals.undo.mutationOptions());
  const retry = useMutation(trpc.approvals.retry.mutationOptions());
  const { id: approvalId, kind, title, actor, at, findingId, findingTitle, canRetry, canUndo } = approval;
  // What is missing shows without being asked for.
  const isOpen = choice ?? canRetry;

  return (
    <div data-approval={kind}>
      <div className="flex min-h-12 items-center gap-2 pr-2 pl-3 max-md:flex-wrap max-md:justify-end max-md:py-2">
        <DisclosureButton isOpen={isOpen} onToggle={setChoice} className="max-md:basis-full max-md:flex-wrap">
          <StatusChip {...approvalStatus} />
          <span className="ml-1 grid min-w-0 max-md:basis-full">
            <span className="wrap-anywhere font-medium md:truncate">
              {kind === 'undo' ? `Undo “${title}”` : title}
            </span>
            <span className="text-muted text-xs md:truncate">
              {approvalStatus.meaning} By {actor}, <TimeAgo at={at} />.
            </span>
          </span>
        </DisclosureButton>
        {linksFinding && findingId && (
          <Link
            href={routes.finding(findingId)}
            prefetch={false}
            className={`${buttonClass('ghost')} max-w-60 md:max-w-80`}
          >
            <span className="truncate font-normal">{findingTitle}</span>
          </Link>
        )}
        {canRetry && (
          <Button
            look="primary"
            needs="approve"
            disabled={retry.isPending}
            onClick={() => retry.mutate({ catalogId, approvalId })}
          >
            <RefreshCw /> Retry
          </Button>
        )}
        {canUndo && (
          <Button
            needs="approve"
            title="Reverts only the changes that this approval made"
            disabled={undo.isPending}
            onClick={() => undo.mutate({ catalogId, approvalId, reason })}
          >
            <Undo2 /> Undo
          </Button>
        )}
      </div>
      {isOpen && <WriteList approvalId={approvalId} />}
      {isOpen && canUndo && (
        <div className="px-3 pb-3 pl-8.5">
          <ReasonInput label="Reason for undoing it" value={reason} onChange={setReason} />
        </div>
      )}
    </div>
  );
}

function WriteList({ approvalId }: { approvalId: number }): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(useTRPC().approvals.writes.queryOptions({ catalogId, approvalId }));
  return (
    <div className="px-3 pb-3 pl-8.5">
      <Loaded query={query}>
        {(writes) => (
          <Capped items={writes} max={12}>
            {(shown) => (
              <ul aria-label="Writes" className="space-y-1.5">
                {shown.map(({ id, status, action, subject, error, wasUnneeded }) => (
                  <li key={id} className="flex gap-x-3 max-md:flex-col max-md:items-start">
                    <StatusChip
                      {...WRITE_STATUSES[status]}
                      {...(wasUnneeded && { label: 'Already in place', tone: 'neutral' })}
                    />
                    <div className="min-w-0">
                      <p>
                        {action} <span className="text-muted">{subject}</span>
                      </p>
                      {error && <p className="text-critical">{error}</p>}
                    </div>
                  </li>
                ))}
              </ul>
            )}
          </Capped>
        )}
      </Loaded>
    </div>
  );
}

import { useQuery } from '@tanstack/react-query';
import { Check, Scale, UserPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { count } from '@/engine/base/prose';
import { describeTrackRecord } from '@/engine/writeback/proposals/track-record';
import type { ProposalPreview } from '@/server/writeback/preview-proposals';
import { countChanges, type Draft } from './draft';

/** How this kind of fix has fared for this detector. */
export function TrackRecordNote({ preview: { detector, fix } }: { preview: ProposalPreview }): ReactNode {
  const { catalogId } = useCatalog();
  const { data } = useQuery(useTRPC().approvals.trackRecord.queryOptions({ catalogId }));
  const record = data?.find((one) => one.detector === detector && one.fix === fix);
  return (
    <span
      className="shrink-0 text-right text-muted text-xs max-xl:max-w-24"
      title="The track record of this kind of fix"
    >
      {fix === 'record' ? 'Only records the finding' : data && describeTrackRecord(record)}
    </span>
  );
}

interface ApproveButtonProps {
  preview: ProposalPreview;
  draft: Draft;
  isBusy: boolean;
  look?: 'primary' | 'plain';
  onApprove(): void;
  /** Shows the details, where an owner is picked or a label is decided. */
  onOpen(): void;
}

export function ApproveButton({ preview, draft, onOpen, ...button }: ApproveButtonProps): ReactNode {
  const changes = countChanges(preview, draft);
  if (preview.owners && !preview.owners.picked && preview.owners.suggested.length === 0 && changes === 0) {
    return (
      <Button className="min-w-44" onClick={onOpen}>
        <UserPlus /> Needs an owner
      </Button>
    );
  }
  if (preview.fix === 'unlabel' && changes === 0) {
    return (
      <Button className="min-w-44" onClick={onOpen}>
        <Scale /> Needs a decision
      </Button>
    );
  }
  return <ApproveChangesButton changes={changes} {...button} />;
}

export function ApproveChangesButton({
  changes,
  isBusy,
  look,
  onApprove,
}: Pick<ApproveButtonProps, 'isBusy' | 'look' | 'onApprove'> & { changes: number }): ReactNode {
  return (
    <Button
      look={changes > 0 ? look : 'plain'}
      className="min-w-44"
      disabled={isBusy || changes === 0}
      onClick={onApprove}
    >
      {changes > 0 && <Check />} {changes > 0 ? `Approve ${count(changes, 'change')}` : 'Nothing to write'}
    </Button>
  );
}

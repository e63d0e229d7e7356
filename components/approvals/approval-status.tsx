import {
  BadgeCheck,
  Check,
  CircleAlert,
  LoaderCircle,
  type LucideIcon,
  RotateCcw,
  Undo2,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { Chip, type Tone } from '@/components/shared/ui/chip';
import { count, formatNumber } from '@/engine/base/prose';
import type { ApprovalView } from '@/server/writeback/list-approvals';
import { useWriteProgress } from './use-write-progress';

export interface Status {
  label: string;
  tone: Tone;
  icon: LucideIcon;
  /** In a sentence. */
  meaning: string;
}

export function StatusChip({ label, tone, icon: Icon }: Omit<Status, 'meaning'>): ReactNode {
  return (
    <Chip tone={tone} className="w-26 justify-center">
      <Icon className={Icon === LoaderCircle ? 'size-3 motion-safe:animate-spin' : 'size-3'} /> {label}
    </Chip>
  );
}

export const WRITE_STATUSES = {
  pending: { label: 'Pending', tone: 'accent', icon: LoaderCircle },
  confirmed: { label: 'Confirmed', tone: 'good', icon: Check },
  failed: { label: 'Failed', tone: 'critical', icon: CircleAlert },
} satisfies Record<ApprovalView['status'], Omit<Status, 'meaning'>>;

const UNDONE = { label: 'Undone', tone: 'neutral', icon: Undo2 } as const;

const VERDICTS: Record<NonNullable<ApprovalView['verdict']>, Status> = {
  verified: {
    label: 'Verified',
    tone: 'good',
    icon: BadgeCheck,
    meaning: 'The changes are in the catalog, and a new scan no longer finds the problem there.',
  },
  ineffective: {
    label: 'Still found',
    tone: 'medium',
    icon: CircleAlert,
    meaning: 'The changes are in the catalog, but a new scan still finds the problem.',
  },
  regressed: {
    label: 'Regressed',
    tone: 'critical',
    icon: RotateCcw,
    meaning: 'The fix worked at first, but the finding has come back.',
  },
};

export function useApprovalStatus(approval: ApprovalView): Status {
  const { kind, outcome, counts } = approval;
  const isBusy = useWriteProgress(useCatalog().catalogId)?.isBusy;
  const total = counts.pending + counts.confirmed + counts.failed;
  // One change that a person approved may take several writes, so these are not called changes.
  const share = (amount: number): string => `${formatNumber(amount)} of ${count(total, 'write')}`;
  const isUndo = kind === 'undo';
  switch (outcome) {
    case 'pending':
      return {
        ...WRITE_STATUSES.pending,
        meaning: `${share(counts.confirmed)} confirmed in the catalog so far.`,
      };
    case 'failed':
      return {
        ...WRITE_STATUSES.failed,
        meaning: `${share(counts.failed)} ${counts.failed === 1 ? 'is' : 'are'} missing from the catalog.`,
      };
    case 'undoing':
      return {
        ...{ ...WRITE_STATUSES.pending, label: 'Undoing' },
        meaning: isUndo ? `${share(counts.confirmed)} reverted so far.` : 'It is being undone.',
      };
    case 'undo-failed':
      return {
        ...{ ...WRITE_STATUSES.failed, label: 'Undo failed' },
        meaning: isUndo
          ? `${share(counts.failed)} could not be reverted.`
          : 'Its undo failed, and left changes in the catalog.',
      };
    case 'undone':
      if (!isUndo) return { ...UNDONE, label: 'Taken back', meaning: 'It was undone.' };
      if (total === 0) return { ...UNDONE, meaning: 'There was nothing left to revert.' };
      return { ...UNDONE, meaning: `${count(total, 'write')} reverted, and confirmed in the catalog.` };
    case 'confirmed':
      return confirmedStatus(approval, isBusy);
    default:
      return VERDICTS[outcome];
  }
}

/** Written and read back, with no verdict from a scan. */
function confirmedStatus({ kind, fix, findingId }: ApprovalView, isBusy: boolean | undefined): Status {
  const base = WRITE_STATUSES.confirmed;
  if (kind !== 'approval' || findingId === null)
    return { ...base, meaning: 'The changes are confirmed in the catalog.' };
  if (fix === 'record')
    return {
      ...base,
      label: 'Recorded',
      meaning: 'The finding is recorded in the catalog. That does not count as a fix.',
    };
  return isBusy
    ? {
        ...WRITE_STATUSES.pending,
        label: 'Verifying',
        meaning: 'The changes are in the catalog. A scan is checking that they worked.',
      }
    : { ...base, meaning: 'The changes are in the catalog, but no scan has checked yet that they worked.' };
}

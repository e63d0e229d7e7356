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
  const { kind, fix, findingId, status, verdict, counts, isUndone } = approval;
  const isBusy = useWriteProgress(useCatalog().catalogId)?.isBusy;
  const total = counts.pending + counts.confirmed + counts.failed;
  const base = WRITE_STATUSES[status];
  if (status === 'pending')
    return {
      ...base,
      meaning: `${formatNumber(counts.confirmed)} of ${count(total, 'change')} confirmed in the catalog so far.`,
    };
  if (isUndone) return { label: 'Taken back', tone: 'neutral', icon: Undo2, meaning: 'It was undone.' };
  if (status === 'failed')
    return {
      ...base,
      meaning: `${formatNumber(counts.failed)} of ${count(total, 'change')} ${counts.failed === 1 ? 'is' : 'are'} missing from the catalog.`,
    };
  if (kind === 'undo') {
    const meaning =
      total === 0
        ? 'There was nothing left to revert.'
        : `${count(total, 'change')} reverted, and confirmed in the catalog.`;
    return { label: 'Undone', tone: 'neutral', icon: Undo2, meaning };
  }
  if (verdict) return VERDICTS[verdict];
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

import { CircleCheck, CircleOff, CirclePause, CirclePlay, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Chip, type Tone } from '@/components/shared/ui/chip';
import { capitalize } from '@/engine/base/prose';
import type { ReviewStatus } from '@/server/reviews/review-status';

const LOOKS: Record<Exclude<ReviewStatus, 'saved'>, [LucideIcon, Tone]> = {
  held: [CirclePause, 'neutral'],
  ready: [CirclePlay, 'accent'],
  made: [CircleCheck, 'neutral'],
  obsolete: [CircleOff, 'neutral'],
};

export function ReviewStatusChip({ status }: { status: ReviewStatus }): ReactNode {
  if (status === 'saved') return null;
  const [icon, tone] = LOOKS[status];
  return (
    <Chip icon={icon} tone={tone}>
      {capitalize(status)}
    </Chip>
  );
}

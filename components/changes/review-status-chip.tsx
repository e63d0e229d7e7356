import { CirclePause, CirclePlay } from 'lucide-react';
import type { ReactNode } from 'react';
import { Chip } from '@/components/shared/ui/chip';
import type { ReviewEntry } from '@/server/reviews/saved-reviews';

export function ReviewStatusChip({ status }: Pick<ReviewEntry, 'status'>): ReactNode {
  if (status === 'saved') return null;
  const Icon = status === 'held' ? CirclePause : CirclePlay;
  return (
    <Chip icon={Icon} tone={status === 'held' ? 'neutral' : 'accent'}>
      {status === 'held' ? 'Held' : 'Ready'}
    </Chip>
  );
}

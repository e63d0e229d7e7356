import { CircleCheck, CircleHelp, type LucideIcon, OctagonX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Chip, type Tone } from '@/components/shared/ui/chip';
import type { Verdict } from '@/engine/change/review';
import { VERDICT_TITLES } from '@/engine/change/wording';

const LOOKS: Record<Verdict, [LucideIcon, Tone]> = {
  safe: [CircleCheck, 'good'],
  breaking: [OctagonX, 'critical'],
  'cannot-tell': [CircleHelp, 'medium'],
};

export function VerdictChip({ verdict }: { verdict: Verdict }): ReactNode {
  const [Icon, tone] = LOOKS[verdict];
  return (
    <Chip icon={Icon} tone={tone}>
      {VERDICT_TITLES[verdict]}
    </Chip>
  );
}

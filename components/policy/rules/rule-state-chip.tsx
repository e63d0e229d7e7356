import { CircleCheck, CircleHelp, CircleX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Chip, type Tone } from '@/components/shared/ui/chip';
import { RULE_STATE_TITLES, type RuleState } from '@/engine/policy/rule-state';

const LOOKS: Record<RuleState, { icon: LucideIcon; tone: Tone }> = {
  broken: { icon: CircleX, tone: 'critical' },
  'cannot-tell': { icon: CircleHelp, tone: 'medium' },
  holds: { icon: CircleCheck, tone: 'good' },
};

export function RuleStateChip({ state }: { state: RuleState }): ReactNode {
  return (
    <Chip {...LOOKS[state]} className="w-24 justify-center">
      {RULE_STATE_TITLES[state]}
    </Chip>
  );
}

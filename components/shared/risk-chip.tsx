import { CircleCheck, type LucideIcon, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Measurement } from '@/engine/risk/measure';
import type { Verdict } from '@/engine/risk/verdict';
import { verdictLabelOf } from '@/engine/risk/wording';
import { Chip, type Tone } from './ui/chip';

const LOOKS: Record<Verdict, { icon: LucideIcon; tone: Tone }> = {
  critical: { icon: OctagonAlert, tone: 'critical' },
  elevated: { icon: TriangleAlert, tone: 'high' },
  clear: { icon: CircleCheck, tone: 'good' },
};

export function VerdictChip(result: Pick<Measurement, 'verdict' | 'stillHolds'>): ReactNode {
  const { icon: Icon, tone } = LOOKS[result.stillHolds?.length ? 'elevated' : result.verdict];
  return (
    <Chip icon={Icon} tone={tone}>
      {verdictLabelOf(result)}
    </Chip>
  );
}

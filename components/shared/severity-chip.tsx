import { Circle, Diamond, type LucideIcon, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { capitalize } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import type { InboxStatus } from '@/engine/findings/inbox';
import { Chip, type Tone } from './ui/chip';

/** Each severity has a shape of its own, so that colour is never the only signal. */
export const SEVERITY_LOOKS: Record<Severity, { icon: LucideIcon; tone: Tone }> = {
  critical: { icon: OctagonAlert, tone: 'critical' },
  high: { icon: TriangleAlert, tone: 'high' },
  medium: { icon: Diamond, tone: 'medium' },
  low: { icon: Circle, tone: 'neutral' },
};

export function SeverityChip({ severity }: { severity: Severity }): ReactNode {
  const { icon: Icon, tone } = SEVERITY_LOOKS[severity];
  return (
    <Chip icon={Icon} tone={tone} className="w-19 justify-center">
      {capitalize(severity)}
    </Chip>
  );
}

const STATUS_TONES: Record<InboxStatus, Tone> = {
  open: 'accent',
  regressed: 'critical',
  backlog: 'neutral',
  dismissed: 'neutral',
  resolved: 'good',
};

export function InboxStatusChip({ shelf }: { shelf: InboxStatus }): ReactNode {
  return <Chip tone={STATUS_TONES[shelf]}>{capitalize(shelf)}</Chip>;
}

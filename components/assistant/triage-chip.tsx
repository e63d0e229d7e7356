import { Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { Chip } from '@/components/shared/ui/chip';
import type { Triage } from '@/engine/assistant/receipt';

/** Shown beside the detector's severity, and never in its place. */
export function TriageChip({ triage: { from, to, reason } }: { triage: Triage }): ReactNode {
  return (
    <Chip icon={Sparkles} tone={from === to ? 'neutral' : 'accent'} title={`Model-written: ${reason}`}>
      {from === to ? 'Assistant agrees' : `Assistant says ${to}`}
    </Chip>
  );
}

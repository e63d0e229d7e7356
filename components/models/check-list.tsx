import {
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleMinus,
  type LucideIcon,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { detectorTitle } from '@/components/findings/detector-title';
import { Chip, type Tone } from '@/components/ui/chip';
import { Quoted } from '@/components/ui/quoted';
import type { Check } from '@/engine/ml/model-checks';

const STATES: Record<Check['state'], { text: string; icon: LucideIcon; tone: Tone }> = {
  found: { text: 'Found', icon: TriangleAlert, tone: 'high' },
  clear: { text: 'Clear', icon: CircleCheck, tone: 'good' },
  partial: { text: 'Partly checked', icon: CircleDashed, tone: 'medium' },
  unchecked: { text: 'Not checked', icon: CircleHelp, tone: 'medium' },
  exempt: { text: 'Does not apply', icon: CircleMinus, tone: 'neutral' },
};

export function CheckList({ checks }: { checks: readonly Check[] }): ReactNode {
  return (
    <dl className="grid grid-cols-[max-content_minmax(0,1fr)] gap-x-4 gap-y-1.5">
      {checks.map(({ detector, state, reasons }) => {
        const { text, icon: Icon, tone } = STATES[state];
        return (
          <div key={detector} className="contents">
            <dt className="font-medium">{detectorTitle(detector)}</dt>
            <dd className="flex gap-3">
              <Chip tone={tone} className="w-28">
                <Icon className="size-3" /> {text}
              </Chip>
              <div className="min-w-0 text-muted">
                {state === 'exempt' && 'It is only for deployed models.'}
                {reasons.map((reason) => (
                  <p key={reason}>
                    {state === 'found' && 'Not checked: '}
                    <Quoted text={reason} />
                  </p>
                ))}
              </div>
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

import clsx from 'clsx';
import { CircleHelp, EyeOff, type LucideIcon, OctagonX } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES, type Tone } from '@/components/shared/ui/chip';
import type { Effect } from '@/engine/change/review';
import { EFFECT_TITLES } from '@/engine/change/wording';

/** Each effect has a shape of its own, so that colour is not the only signal. */
export const EFFECT_LOOKS: Record<Effect, { icon: LucideIcon; tone: Tone; ring: string }> = {
  'hard-break': { icon: OctagonX, tone: 'critical', ring: 'ring-2 ring-critical' },
  'silent-break': { icon: EyeOff, tone: 'high', ring: 'ring-2 ring-high' },
  unconfirmed: { icon: CircleHelp, tone: 'medium', ring: 'outline-2 outline-medium outline-dotted' },
};

export function EffectIcon({ effect }: { effect: Effect }): ReactNode {
  const { icon: Icon, tone } = EFFECT_LOOKS[effect];
  return (
    <Icon
      role="img"
      aria-label={EFFECT_TITLES[effect]}
      className={clsx('size-3.5 bg-transparent!', TONES[tone])}
    />
  );
}

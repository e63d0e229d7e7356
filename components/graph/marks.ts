import { type LucideIcon, TriangleAlert } from 'lucide-react';
import { SEVERITY_LOOKS } from '@/components/shared/severity-chip';
import { groupBy } from '@/engine/base/collections';
import { capitalize } from '@/engine/base/prose';
import { SEVERITIES, type Severity } from '@/engine/base/severity';
import { placeKey } from '@/engine/catalog/place';
import { EFFECTS, type Effect } from '@/engine/change/review';
import { EFFECT_TITLES } from '@/engine/change/wording';
import type { Card } from '@/engine/reports/views/graph-view';
import type { Badge } from '@/server/core/findings/list-findings';
import { EFFECT_LOOKS } from './effect-looks';

/** What a colour says about an asset. */
export interface Mark {
  name: string;
  colour: string;
  /** So that colour is not the only signal. A mark with nothing to tell has none. */
  icon?: LucideIcon;
  /** For what is not known, which must never look like a result. */
  isHollow?: boolean;
}

export interface Colouring {
  /** The most urgent first. */
  marks: readonly Mark[];
  markOf(card: Card): Mark;
}

export const SEVERITY_MARKS = Object.fromEntries(
  SEVERITIES.map((severity): [Severity, Mark] => [
    severity,
    {
      name: `${capitalize(severity)} finding`,
      colour: `var(--bar-${severity})`,
      icon: SEVERITY_LOOKS[severity].icon,
    },
  ]),
) as Record<Severity, Mark>;

const EFFECT_MARKS = Object.fromEntries(
  EFFECTS.map((effect): [Effect, Mark] => {
    const { icon, tone } = EFFECT_LOOKS[effect];
    const isHollow = effect === 'unconfirmed';
    return [effect, { name: EFFECT_TITLES[effect], colour: `var(--bar-${tone})`, icon, isHollow }];
  }),
) as Record<Effect, Mark>;

export const AFFECTED: Mark = { name: 'Affected', colour: 'var(--bar-high)', icon: TriangleAlert };
const ON_PATH: Mark = {
  name: 'On the path',
  colour: 'color-mix(in srgb, var(--accent) 45%, var(--surface))',
};
const OFF_PATH: Mark = { name: 'Off the path', colour: 'var(--line-strong)', isHollow: true };

/** Colours a path by what a change does to each asset, or else by what is at fault there. */
export function colourPath(
  flagged: ReadonlySet<string> | undefined,
  badges: ReadonlyMap<string, Badge>,
): Colouring {
  return {
    marks: [...Object.values(EFFECT_MARKS), AFFECTED, ...Object.values(SEVERITY_MARKS), ON_PATH, OFF_PATH],
    markOf({ urn, rows, effect, lit }) {
      const worst = EFFECTS.find((one) => one === effect || rows.some((row) => row.effect === one));
      if (worst) return EFFECT_MARKS[worst];
      const places = [null, ...rows.map(({ name }) => name)].map((column) =>
        placeKey({ asset: urn, column }),
      );
      if (places.some((place) => flagged?.has(place))) return AFFECTED;
      const badge = badges.get(urn);
      if (badge) return SEVERITY_MARKS[badge.severity];
      return lit ? ON_PATH : OFF_PATH;
    },
  };
}

export type Tally = { mark: Mark; amount: number }[];

export function tallyOf(cards: readonly Card[], { marks, markOf }: Colouring): Tally {
  const holders = groupBy(cards, markOf);
  return marks
    .map((mark) => ({ mark, amount: holders.get(mark)?.length ?? 0 }))
    .filter(({ amount }) => amount > 0);
}

/** Mixed with the ink, so that a pale colour can still be seen as a line. */
export function inkOf({ colour }: Mark): string {
  return `color-mix(in oklab, ${colour} 75%, var(--ink))`;
}

/** A background for text. Only a result has one. */
export function tintOf({ colour, icon, isHollow }: Mark): string | undefined {
  return icon && !isHollow ? `color-mix(in srgb, ${colour} 10%, var(--surface))` : undefined;
}

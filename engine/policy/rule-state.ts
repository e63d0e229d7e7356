import { count, listOf } from '@/engine/base/prose';

/** The worst first. */
export const RULE_STATES = ['broken', 'cannot-tell', 'holds'] as const;
export type RuleState = (typeof RULE_STATES)[number];

/** In the JSON of `scan` and `check`. Fields may be added, never renamed or removed. */
export interface RuleStatus {
  name: string;
  sentence: string;
  state: RuleState;
  /** A sentence on what that rests on. */
  summary: string;
  warnings: string[];
  /** The URNs of the assets in which it may be broken, though nothing proves it. */
  mayBreakAt: string[];
  /** The URNs of the assets that leave this open: those, or some on the way to them. */
  unclearAt: string[];
}

export const RULE_STATE_TITLES: Record<RuleState, string> = {
  broken: 'Broken',
  'cannot-tell': 'Cannot tell',
  holds: 'Holds',
};

const PREDICATES: Record<RuleState, [one: string, many: string]> = {
  broken: ['is broken', 'are broken'],
  'cannot-tell': ['cannot be told', 'cannot be told'],
  holds: ['holds', 'hold'],
};

/** "Of 4 rules, 1 is broken and 3 hold." */
export function summarizeRules(rules: readonly { state: RuleState }[]): string {
  const amounts = RULE_STATES.map((state) => ({
    state,
    amount: rules.filter((rule) => rule.state === state).length,
  }));
  const [first, second] = amounts.filter(({ amount }) => amount > 0);
  if (!first) return 'The policy has no rules.';
  const [one, many] = PREDICATES[first.state];
  if (!second) return rules.length === 1 ? `The only rule ${one}.` : `All ${rules.length} rules ${many}.`;
  const parts = amounts.flatMap(({ state, amount }) =>
    amount > 0 ? count(amount, ...PREDICATES[state]) : [],
  );
  return `Of ${rules.length} rules, ${listOf(parts)}.`;
}

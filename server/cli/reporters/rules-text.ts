import type { RuleStatus } from '@/engine/policy/rule-state';
import { RULE_STATE_TITLES } from '@/engine/policy/rule-state';

const WIDTH = 13;

/** Why a rule cannot be told is listed with everything else that was not checked. */
export function ruleLines(rules: readonly RuleStatus[]): string[] {
  const lines = rules.flatMap(({ name, state, summary, warnings }) => [
    `  ${RULE_STATE_TITLES[state].padEnd(WIDTH)}${name}`,
    ...[...(state === 'cannot-tell' ? [] : [summary]), ...warnings].map(
      (line) => `  ${' '.repeat(WIDTH)}${line}`,
    ),
  ]);
  return lines.length > 0 ? ['', 'Rules', ...lines] : [];
}

import { escapeMarkdown } from '@/engine/base/untrusted-text';
import type { RuleStatus } from '@/engine/policy/rule-state';
import { RULE_STATE_TITLES } from '@/engine/policy/rule-state';

export function ruleMarkdown({ name, state, summary, warnings }: RuleStatus): string {
  return `**${RULE_STATE_TITLES[state]}** · ${escapeMarkdown([`${name}.`, summary, ...warnings].join(' '))}`;
}

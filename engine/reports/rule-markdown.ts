import { escapeMarkdown } from '@/engine/base/untrusted-text';
import { RULE_STATE_TITLES } from '@/engine/rules/rule-state';
import type { RuleStatus } from '@/engine/rules/rule-status';

export function ruleMarkdown({ name, state, summary, warnings }: RuleStatus): string {
  return `**${RULE_STATE_TITLES[state]}** · ${escapeMarkdown([`${name}.`, summary, ...warnings].join(' '))}`;
}

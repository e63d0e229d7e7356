import { unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { Exceptions } from '@/engine/policy/exceptions';
import type { Policy } from '@/engine/policy/policy';
import { resolveExceptions } from '@/engine/policy/resolve-exceptions';
import type { RuleStatus } from '@/engine/policy/rule-state';
import { describeRule, type Rule } from '@/engine/policy/rules';
import { outOfScope } from '@/engine/policy/scope';
import { namesOf } from './doubts';
import type { Judgement, RuleContext } from './judge-rule';

export const RULE_DETECTOR = 'forbidden-flow';

export function statusOf(rule: Rule, judgement: Judgement): RuleStatus {
  const { state, warnings, excepted, doubts } = judgement;
  const aside = excepted.length > 0 ? ` The policy makes an exception for ${namesOf(excepted)}.` : '';
  const urnsOf = (assets: Asset[]): string[] => unique(assets).map(({ urn }) => urn);
  return {
    name: rule.name,
    sentence: describeRule(rule),
    state,
    summary: summarize(judgement) + aside,
    warnings,
    mayBreakAt: urnsOf(doubts.flatMap(({ reached }) => reached)),
    unclearAt: urnsOf(doubts.flatMap(({ assets, reached }) => (reached.length > 0 ? assets : []))),
  };
}

function summarize({
  crossings,
  doubts: [doubt, ...others],
  holders,
  excepted,
  withoutSql,
}: Judgement): string {
  if (crossings.length > 0) {
    const firsts = crossings.map(({ asset }) => asset);
    const all = new Set([
      ...firsts,
      ...crossings.flatMap(({ onward }) => onward.map(({ at }) => assetOf(at))),
    ]);
    const more = all.size - firsts.length;
    return `The data reaches ${namesOf(firsts)}${more > 0 ? `, and from there ${count(more, 'more asset')}` : ''}.`;
  }
  if (doubt)
    return others.length > 0 ? `${doubt.reason} And ${count(others.length, 'more reason')}.` : doubt.reason;
  const rest = excepted.length > 0 ? 'no other path' : 'no path';
  const caveat =
    withoutSql.length > 0
      ? ` The policy accepts that no SQL is known for ${namesOf(withoutSql)}, where a filter would not show.`
      : '';
  return `The data was followed from ${count(holders(), 'asset')}, and ${rest} breaks the rule.${caveat}`;
}

/** The exceptions and the scope, as a scan applies them to the detector. */
export function ruleContextOf(catalog: Catalog, policy: Policy, today: number): RuleContext {
  const { rulings } = resolveExceptions(catalog, policy.exceptions, [{ name: RULE_DETECTOR }], today);
  const [exceptions, excluded] = [new Exceptions(rulings), outOfScope(catalog, policy.scope)];
  return {
    ...{ catalog, policy, exceptions, today },
    canJudge: (asset) => asset.presence === 'live' && !excluded.has(asset) && !exceptions.suppresses(asset),
  };
}

import type { Policy } from '@/engine/policy/policy';
import type { Rule } from '@/engine/policy/rules';
import { type PlaceChoices, placeChoices } from '@/engine/reports/views/place-choices';
import { type DataChoices, dataChoices, type RuleView, ruleViews } from '@/engine/reports/views/rules-view';
import type { ViewContext } from '@/engine/reports/views/view-context';

const latest = new WeakMap<ViewContext, ViewContext>();

/** The policy may be newer than the snapshot's. An equal one is reused, and with it the classifier's work. */
function under(snapshot: ViewContext, policy: Policy): ViewContext {
  const keyOf = (one: Policy): string => JSON.stringify({ ...one, rules: [] });
  const known = latest.get(snapshot) ?? snapshot;
  const context = keyOf(known.policy) === keyOf(policy) ? known : { ...snapshot, policy };
  latest.set(snapshot, context);
  return context;
}

export const ruleQueries = {
  rules: (snapshot: ViewContext, { policy, rules }: { policy: Policy; rules: Rule[] }): RuleView[] =>
    ruleViews(under(snapshot, policy), rules, Date.now()),
  dataChoices: (snapshot: ViewContext, policy: Policy): DataChoices => dataChoices(under(snapshot, policy)),
  placeChoices: (snapshot: ViewContext, policy: Policy): PlaceChoices =>
    placeChoices(under(snapshot, policy)),
};

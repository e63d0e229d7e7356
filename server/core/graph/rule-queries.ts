import type { Policy } from '@/engine/policy/policy';
import type { Rule } from '@/engine/policy/rules';
import { type PlaceChoices, placeChoices } from '@/engine/reports/views/place-choices';
import { type DataChoices, dataChoices, type RuleView, ruleViews } from '@/engine/reports/views/rules-view';
import type { ViewContext } from '@/engine/reports/views/view-context';

import { under } from './under-policy';

export const ruleQueries = {
  rules: (snapshot: ViewContext, { policy, rules }: { policy: Policy; rules: Rule[] }): RuleView[] =>
    ruleViews(under(snapshot, policy), rules, Date.now()),
  dataChoices: (snapshot: ViewContext, policy: Policy): DataChoices => dataChoices(under(snapshot, policy)),
  placeChoices: (snapshot: ViewContext, policy: Policy): PlaceChoices =>
    placeChoices(under(snapshot, policy)),
};

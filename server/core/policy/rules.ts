import { LineamentError } from '@/engine/base/errors';
import { type DeclaredPlace, describeDeclaredPlace } from '@/engine/policy/places';
import { describeRule, type Rule } from '@/engine/policy/rules';
import type { DataChoices, RuleView } from '@/engine/reports/views/rules-view';
import type { Caller, InCatalog } from '@/server/core/caller';
import { askGraph } from '@/server/core/graph/explore';
import { type EntryEdit, summarizeEdit, withEdit } from './edit-entry';
import { editPolicy, getPolicy } from './edit-policy';

export interface RulesView {
  rules: (RuleView & { rule: Rule })[];
  declared: DeclaredPlace[];
}

/** Each rule of the policy, judged by the last scan's catalog. */
export async function listRules(caller: Caller, { catalogId }: InCatalog): Promise<RulesView> {
  const { policy } = await getPolicy(caller, { catalogId });
  const { rules, places } = policy;
  const views = await askGraph(caller, catalogId, 'rules', { policy, rules });
  return {
    rules: rules.map((rule, at) => ({ ...(views[at] as RuleView), rule })),
    declared: places.declared,
  };
}

export async function previewRule(
  caller: Caller,
  { catalogId, rule }: InCatalog & { rule: Rule },
): Promise<RuleView> {
  const { policy } = await getPolicy(caller, { catalogId });
  const [view] = await askGraph(caller, catalogId, 'rules', { policy, rules: [rule] });
  return view as RuleView;
}

export async function listData(caller: Caller, { catalogId }: InCatalog): Promise<DataChoices> {
  const { policy } = await getPolicy(caller, { catalogId });
  return askGraph(caller, catalogId, 'dataChoices', policy);
}

export function saveRule(caller: Caller, edit: EntryEdit<Rule>): Promise<void> {
  const summary = summarizeEdit(edit, (rule) => `the rule “${rule.name}”: ${describeRule(rule)}`);
  return editPolicy(caller, edit.catalogId, { reason: edit.reason, summary }, ({ policy }) => {
    const rules = withEdit(policy.rules, edit);
    const namesakes = rules.filter(({ name }) => name.toLowerCase() === edit.after?.name.toLowerCase());
    if (namesakes.length > 1) throw new LineamentError('conflict', 'Another rule has that name.');
    return { ...policy, rules };
  });
}

export function declarePlace(caller: Caller, edit: EntryEdit<DeclaredPlace>): Promise<void> {
  const summary = summarizeEdit(edit, (place) => `the entry for ${describeDeclaredPlace(place)}`);
  return editPolicy(caller, edit.catalogId, { reason: edit.reason, summary }, ({ policy }) => ({
    ...policy,
    places: { ...policy.places, declared: withEdit(policy.places.declared, edit) },
  }));
}

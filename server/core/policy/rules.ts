import { isDeepStrictEqual } from 'node:util';
import { LineamentError } from '@/engine/base/errors';
import { type DeclaredPlace, describeDeclaredPlace } from '@/engine/policy/places';
import { describeRule, type Rule } from '@/engine/policy/rules';
import type { DataChoices, RuleView } from '@/engine/reports/views/rules-view';
import type { Caller, InCatalog } from '@/server/core/caller';
import { askGraph } from '@/server/core/graph/explore';
import { storableCopy } from '@/server/platform/db/storable';
import { editPolicy, getPolicy } from './edit-policy';

export interface RulesView {
  rules: (RuleView & { rule: Rule })[];
  declared: DeclaredPlace[];
}

/** `before` is the entry as its editor saw it, and null for a new one. `after` is null to remove it. */
export interface EntryEdit<Entry> extends InCatalog {
  before: Entry | null;
  after: Entry | null;
  reason?: string | null;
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
  const summary = summarize(edit, (rule) => `the rule “${rule.name}”: ${describeRule(rule)}`);
  return editPolicy(caller, edit.catalogId, { reason: edit.reason, summary }, ({ policy }) => {
    const rules = withEdit(policy.rules, edit);
    const namesakes = rules.filter(({ name }) => name.toLowerCase() === edit.after?.name.toLowerCase());
    if (namesakes.length > 1) throw new LineamentError('conflict', 'Another rule has that name.');
    return { ...policy, rules };
  });
}

export function declarePlace(caller: Caller, edit: EntryEdit<DeclaredPlace>): Promise<void> {
  const summary = summarize(edit, (place) => `the entry for ${describeDeclaredPlace(place)}`);
  return editPolicy(caller, edit.catalogId, { reason: edit.reason, summary }, ({ policy }) => ({
    ...policy,
    places: { ...policy.places, declared: withEdit(policy.places.declared, edit) },
  }));
}

function summarize<Entry>({ before, after }: EntryEdit<Entry>, describe: (entry: Entry) => string): string {
  if (after) return `${before ? 'Changed' : 'Added'} ${describe(after)}`;
  if (before) return `Removed ${describe(before)}`;
  throw new LineamentError('bad-input', 'Give what to add, change or remove.');
}

/** Others' edits to other entries are kept, and one to this entry is never overwritten. */
function withEdit<Entry>(entries: readonly Entry[], { before, after }: EntryEdit<Entry>): Entry[] {
  const at = before ? entries.findIndex((entry) => isDeepStrictEqual(entry, before)) : entries.length;
  if (at === -1)
    throw new LineamentError('conflict', 'Somebody has changed or removed this since you opened it.');
  return entries.toSpliced(at, 1, ...(after ? [storableCopy(after)] : []));
}

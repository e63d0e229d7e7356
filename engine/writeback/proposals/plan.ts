import { groupBy, uniqueBy } from '@/engine/base/collections';
import { placeKey } from '@/engine/catalog/place';
import type { CatalogFix, LabelChoice, LabelGroup } from '@/engine/findings/fix';
import type { Fact } from '@/engine/writeback/change';
import { addition } from './change-set';
import type { Proposal, Target } from './proposal';
import { type PlanContext, recordSteps } from './record-steps';
import { labelStep, type Step } from './step';

export interface Choices {
  /** One owner for all the assets, in place of what each one's evidence suggests. */
  owner?: LabelChoice | null;
  /** `unlabel` plans the removal of one group's labels, which only declaring it not personal can approve. */
  labels?: 'label' | 'unlabel' | null;
  /** Keeps only this label group. */
  group?: string | null;
}

const PERSONAL_TAG = 'Holds personal data.';
const CLASS_TAG = 'Says which kind of personal data a column holds.';
const RESTRICTED_TAG = 'Holds restricted data, or is made from it.';

export function planOf(proposal: Proposal, choices: Choices, context: PlanContext): Step[] {
  return [...(proposal.fix ? fixSteps(proposal.fix, choices) : []), ...recordSteps(proposal, context)];
}

function fixSteps(fix: CatalogFix<Target, Target>, choices: Choices): Step[] {
  const step = (target: Target, fact: Fact): Step => addition(fact, target.title, { target, role: 'fix' });
  switch (fix.kind) {
    case 'owner': {
      const assignments = choices.owner ? [{ ...choices.owner, assets: fix.assets }] : fix.suggestions;
      return assignments.flatMap(({ urn: owner, name, assets }) =>
        assets.map((at) => ({
          ...step(at, { kind: 'owner', entity: at.asset, aliases: at.aliases, owner, name }),
          group: owner,
        })),
      );
    }
    case 'label-asset':
      return fix.assets.flatMap((at) =>
        fix.labels.map((label) => {
          const { change, needs } = labelStep(at, label, true, RESTRICTED_TAG);
          return { ...step(at, change.fact), needs, group: label.urn };
        }),
      );
    case 'deprecate':
      return [fix, ...(fix.others ?? [])].flatMap(({ assets, note, replacement }) => {
        const successor = { replacement: replacement.asset, replacementAliases: replacement.aliases };
        return assets.map((at) =>
          step(at, { kind: 'deprecation', note, ...successor, entity: at.asset, aliases: at.aliases }),
        );
      });
    default: {
      const steps = fix.groups
        .filter(({ root }) => !choices.group || choices.group === placeKey(root))
        .flatMap((group) => labelSteps(group, choices.labels !== 'unlabel'))
        // Where labels disagree, neither side is taken until a person has chosen.
        .map((one) => ({
          ...one,
          isTicked: (choices.labels ?? fix.kind) === 'label' || Boolean(choices.group),
        }));
      // A union's column lies in the groups of several roots.
      return uniqueBy(steps, ({ change }) => JSON.stringify(change.fact));
    }
  }
}

function labelSteps(
  { root, label, classLabel, unlabelled, labelled }: LabelGroup<Target>,
  want: boolean,
): Step[] {
  const added = classLabel ? [label, classLabel] : [label];
  const pairs = want
    ? unlabelled.flatMap((column) => added.map((one) => ({ column, label: one })))
    : labelled;
  // A column's labels come or go in one step, so that its preview shows what it really has afterwards.
  return [...groupBy(pairs, ({ column }) => placeKey(column)).values()].flatMap((own): Step[] => {
    const [first, ...others] = own.map((pair) =>
      labelStep(pair.column, pair.label, want, pair.label === classLabel ? CLASS_TAG : PERSONAL_TAG),
    );
    const alongside = others.map(({ change }) => change);
    const alsoNeeds = others.flatMap(({ needs }) => needs ?? []);
    return first
      ? [{ ...first, alongside, alsoNeeds, role: 'fix', isTicked: true, group: placeKey(root) }]
      : [];
  });
}

import { isRecord } from '@/engine/base/collections';
import { eitherOf } from '@/engine/base/prose';
import { fileName } from '@/engine/base/untrusted-text';
import { mention } from '@/engine/catalog/asset-summary';
import type { Asset } from '@/engine/catalog/types';
import type { Detector, DetectorContext, Draft, Gap } from '@/engine/findings/detector';
import type { ProposalFile } from '@/engine/findings/fix';
import { describePlace, describePlaces } from '@/engine/policy/places';
import type { Rule } from '@/engine/policy/rules';
import { type Places, placesOf } from '@/engine/privacy/places';
import { type CrossingStory, describeCrossing } from '@/engine/rules/describe-crossing';
import type { Doubt } from '@/engine/rules/doubts';
import { judgeRule } from '@/engine/rules/judge-rule';
import { RULE_DETECTOR, statusOf } from '@/engine/rules/rule-status';
import { checklist, contactLines, markdown } from './repair-notes';

export const forbiddenFlow: Detector = {
  name: RULE_DETECTOR,
  title: 'Forbidden flow',
  description: 'Data has reached a place that one of your rules keeps it out of.',
  // Each rule names the missing lineage that is on its own way, and no other.
  reliesOn: ['schemaMetadata', 'editableSchemaMetadata', 'datasetProperties', 'structuredProperties'],
  appliesTo: (_, { rules }) => rules.length > 0,
  run(context) {
    const { catalog, policy } = context;
    const judged = policy.rules.map((rule) => ({
      rule,
      ...judgeRule(rule, context),
    }));
    return {
      drafts: judged.flatMap(({ rule, crossings }) =>
        crossings.map((one) =>
          draftOf(rule, describeCrossing(catalog, policy, one), placesOf(catalog, policy)),
        ),
      ),
      gaps: judged.flatMap(({ rule, doubts }) => doubts.flatMap((doubt) => gapsOf(rule, doubt, context))),
      rules: judged.map((judgement) => statusOf(judgement.rule, judgement)),
    };
  },
};

export function draftOf(rule: Rule, story: CrossingStory, places: Places): Draft {
  const { asset, columns, extent, affected, reachStarts, proof } = story;
  const why = whyForbidden(rule, asset, places);
  const excuses =
    rule.unless.length > 0 ? `, or let the data in only once it is ${eitherOf(rule.unless)}` : '';
  return {
    ...{ asset, columns, extent, affected, reachStarts, proof },
    cause: [rule.name.toLowerCase(), asset],
    severity: rule.severity,
    precedence: 3,
    title: `${asset.name} breaks the rule “${rule.name}”`,
    summary: `${mention(asset)} ${why} ${story.text}`,
    remedy: `${story.lastStep}${excuses}. If this flow is approved, add an exception for ${asset.name} to the policy.`,
    evidence: [...story.evidence, { at: asset, text: `It ${why}` }],
    memory: { rule: rule.name },
    fix: () => ({ files: [repairOf(story)] }),
  };
}

/** The rest of a sentence about the asset, with the region or purpose that puts it there. */
function whyForbidden({ never = [], only = [] }: Rule, asset: Asset, places: Places): string {
  const barred = never.find((place) => places.matcher([place])(asset));
  const named = barred ? [barred] : only;
  const facts = [
    ['region', places.regionsOf(asset)] as const,
    ['purpose', places.purposesOf(asset)] as const,
  ].flatMap(([key, stated]) =>
    stated && named.some((place) => place[key])
      ? `Its ${key} is ${stated.value.join(', ')}, by ${stated.source}.`
      : [],
  );
  const where = barred
    ? `falls under ${describePlace(barred)}, where this data must not go.`
    : `lies outside ${describePlaces(only)}, where this data must stay.`;
  return [where, ...facts].join(' ');
}

/** An open finding is not fixed by losing the lineage or the region that proved it. */
function gapsOf(rule: Rule, doubt: Doubt, { catalog, earlier }: DetectorContext): Gap[] {
  const isOfRule = (memory: unknown): boolean =>
    [memory].flat().some((one) => isRecord(one) && one.rule === rule.name);
  const open = new Set(
    earlier.flatMap(({ asset, memory }) => (isOfRule(memory) && catalog.byUrn.get(asset)) || []),
  );
  return [
    {
      reason: `Rule “${rule.name}”: ${doubt.reason}`,
      assets: doubt.assets,
      skipped: false,
      isOfPolicy: true,
    },
    {
      reason: `Rule “${rule.name}”: Earlier findings can be neither confirmed nor closed.`,
      assets: doubt.reached.filter((asset) => open.has(asset)),
      skipped: true,
    },
  ];
}

function repairOf({ asset, affected }: CrossingStory): ProposalFile {
  const [first = '', ...later] = contactLines(affected);
  return {
    name: fileName(['stop-flow', asset.name], 'md'),
    purpose: 'A checklist for stopping the flow and removing what has arrived, with the owner of each place.',
    text: markdown(
      '# Stop a forbidden flow',
      checklist('Change the step that brings the data in', [first]),
      checklist('Rebuild what lies below it, since the rows that have arrived stay until then', later),
      'Snapshots, incremental models, exports and trained models keep old rows until they are made anew.',
    ),
  };
}

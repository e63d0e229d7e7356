import { count } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import { assetOf } from '@/engine/catalog/place';
import type { Detector, DetectorContext, Draft } from '@/engine/findings/detector';
import { CATEGORIES } from '@/engine/policy/categories';
import { describeRetention, type Retention } from '@/engine/policy/retention';
import type { Stated } from '@/engine/privacy/place-facts';
import { placesOf } from '@/engine/privacy/places';
import type { Crossing } from '@/engine/rules/crossings';
import { describeCrossing } from '@/engine/rules/describe-crossing';
import { judgeRetention, statesRetention } from '@/engine/rules/judge-retention';

export const retentionConflict: Detector = {
  name: 'retention-conflict',
  title: 'Retention conflict',
  description: 'A copy of personal data is kept longer than its source allows.',
  reliesOn: ['schemaMetadata', 'datasetProperties', 'structuredProperties'],
  appliesTo: statesRetention,
  run(context) {
    if (!statesRetention(context.catalog, context.policy)) return { drafts: [], gaps: [] };
    const { conflicts, unstatedCopies, unstatedSources, unproven } = judgeRetention(context);
    return {
      drafts: conflicts.map((crossing) => draftOf(crossing, context)),
      gaps: [
        {
          reason: `No retention is stated for ${count(unstatedCopies.length, 'asset')} that may copy personal data from a source that has one.`,
          assets: unstatedCopies,
          skipped: true,
        },
        {
          reason: `No retention is stated for ${count(unstatedSources.length, 'table')} from which personal data is copied.`,
          assets: unstatedSources,
          skipped: false,
        },
        {
          reason: `${count(unproven.length, 'asset is', 'assets are')} kept longer than a source of personal data, and lineage does not say whether that data is copied.`,
          assets: unproven,
          skipped: true,
        },
      ],
    };
  },
};

function draftOf(crossing: Crossing, { catalog, policy }: DetectorContext): Draft {
  const story = describeCrossing(catalog, policy, crossing);
  const { asset, columns, extent, affected, reachStarts, proof, lead } = story;
  const source = assetOf(lead.holding.at);
  const [kept, allowed] = [asset, source].map(placesOf(catalog, policy).retentionOf) as [
    Stated<Retention>,
    Stated<Retention>,
  ];
  const [long, short] = [describeRetention(kept.value), describeRetention(allowed.value)];
  const harms = crossing.entries.map(({ holding }) => CATEGORIES[holding.category].harm);
  return {
    ...{ asset, columns, extent, affected, reachStarts, proof },
    cause: [asset],
    severity: harms.includes('special') || harms.includes('grave') ? 'high' : 'medium',
    precedence: 2,
    title: `${asset.name} keeps personal data ${long}, and its source ${short}`,
    summary: `${mention(asset)} is kept ${long}, and ${mention(source)} only ${short}. ${story.text}`,
    remedy: `${story.lastStep}, or delete its rows after ${allowed.value.text} and state that retention.`,
    evidence: [
      { at: source, text: `It is kept ${short}, by ${allowed.source}.` },
      ...story.evidence,
      { at: asset, text: `It is kept ${long}, by ${kept.source}.` },
    ],
  };
}

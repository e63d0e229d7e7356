import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { dateShardsOf } from '@/engine/catalog/date-shards';
import type { PathPlace } from '@/engine/catalog/long-paths';
import { placeOf } from '@/engine/catalog/place';
import { draftOf } from '@/engine/detectors/forbidden-flow';
import { mergeShards } from '@/engine/findings/merge-shards';
import { shortenProof } from '@/engine/findings/shorten-findings';
import type { RuleStatus } from '@/engine/policy/rule-state';
import { DATA_KEYS, type Rule } from '@/engine/policy/rules';
import { placesOf } from '@/engine/privacy/places';
import { describeCrossing } from '@/engine/rules/describe-crossing';
import { holdingsOf } from '@/engine/rules/holdings';
import { judgeRule } from '@/engine/rules/judge-rule';
import { RULE_DETECTOR, ruleContextOf, statusOf } from '@/engine/rules/rule-status';
import type { Choice } from './place-choices';
import type { ViewContext } from './view-context';

const MAX_BREACHES = 100;
const MAX_PATHS = 3;
const MAX_EXAMPLES = 25;
const MAX_LABELS = 500;

export interface Breach {
  /** The id that its finding has, or would get. */
  id: string;
  asset: AssetSummary;
  summary: string;
  remedy: string;
  /** The first few paths. */
  proof: PathPlace[][];
}

export interface RuleView extends Omit<RuleStatus, 'mayBreakAt' | 'unclearAt'> {
  breachCount: number;
  breaches: Breach[];
  doubts: { reason: string; count: number; examples: AssetSummary[] }[];
}

/** Judges rules, saved or not, by everything else in the context's policy. */
export function ruleViews(
  { catalog, policy, summarize }: ViewContext,
  rules: readonly Rule[],
  today: number,
): RuleView[] {
  const context = ruleContextOf(catalog, policy, today);
  const merging = { detector: RULE_DETECTOR, shards: dateShardsOf(catalog), decidedIds: new Set<string>() };
  return rules.map((rule) => {
    const judgement = judgeRule(rule, context);
    const stories = new Map(
      judgement.crossings.map((one) => [one.asset, describeCrossing(catalog, policy, one)]),
    );
    const drafts = [...stories.values()]
      .map((story) => draftOf(rule, story, placesOf(catalog, policy)))
      .sort((a, b) => b.affected.length - a.affected.length);
    const merged = mergeShards(drafts, merging);
    const { mayBreakAt: _, unclearAt: __, ...status } = statusOf(rule, judgement);
    return {
      ...status,
      breachCount: merged.length,
      breaches: merged
        .slice(0, MAX_BREACHES)
        .map(({ ids: [id = ''], draft: { asset, summary, remedy, proof } }) => ({
          ...{ id, remedy },
          summary: stories.get(asset)?.text ?? summary,
          asset: summarize(asset),
          proof: shortenProof(proof.slice(0, MAX_PATHS).map((path) => path.map(placeOf))),
        })),
      doubts: judgement.doubts.map(({ reason, assets }) => ({
        reason,
        count: assets.length,
        examples: assets.slice(0, MAX_EXAMPLES).map(summarize),
      })),
    };
  });
}

export interface DataChoices {
  categories: Choice[];
  labels: Choice[];
}

/** What a menu of data offers, with how many columns hold each. */
export function dataChoices({ catalog, policy }: ViewContext): DataChoices {
  const holdings = holdingsOf(catalog, policy);
  const labels = new Map<string, number>();
  for (const [{ name }, { length }] of holdings.labelled())
    labels.set(name, (labels.get(name) ?? 0) + length);
  const mostFirst = (choices: Choice[]): Choice[] => choices.sort((a, b) => b.count - a.count);
  return {
    categories: mostFirst(DATA_KEYS.map((value) => ({ value, count: holdings.of(value).length }))),
    labels: mostFirst([...labels].map(([value, count]) => ({ value, count }))).slice(0, MAX_LABELS),
  };
}

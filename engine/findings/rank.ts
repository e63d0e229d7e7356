import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Draft } from '@/engine/detectors/detector';
import { isConsumer, reachOf } from '@/engine/graph/reach';
import { stepDownstream } from '@/engine/graph/trace';
import type { Policy } from '@/engine/policy/policy';
import { isPresent, memoize, unique } from '@/engine/util/collections';
import { count } from '@/engine/util/prose';
import { indexOfPhrase, wordsOf } from '@/engine/util/words';
import type { Rank } from './finding';
import { SEVERITIES, weightOf } from './severity';

// The shares sum to less than 1, so nothing outranks a finding of higher severity.
const SHARES = { reach: 0.45, tier: 0.3, usage: 0.2 };
const FULL_REACH = 1_000;
const FULL_USAGE = 100_000;

export function createRanker(catalog: Catalog, { tiers }: Policy): (draft: Draft) => Rank {
  const tierPhrases = tiers.map(({ labels }) => labels.map(wordsOf));
  const tierOfText = memoize((text: string): number => {
    const words = wordsOf(text);
    const index = tierPhrases.findIndex((phrases) =>
      phrases.some((phrase) => indexOfPhrase(words, phrase) !== -1),
    );
    return index === -1 ? tiers.length : index;
  });
  const tierOf = memoize((asset: Asset): number =>
    Math.min(tiers.length, ...tierTextsOf(asset).map(tierOfText)),
  );

  return ({ severity, asset: subject, affected, proof }) => {
    const places = [...affected, ...proof.flatMap((path) => path.slice(0, 1))];
    const involved = unique(places.map(assetOf));
    const starts = [
      ...places.flatMap((place) => stepDownstream(catalog, place)),
      ...proof.flatMap((path) => path.slice(1)),
    ];
    const reached = reachOf(catalog, starts).filter((asset) => asset !== subject);
    const tier = involved.reduce((best, asset) => Math.min(best, tierOf(asset)), tiers.length);
    const usages = involved.map((asset) => asset.usage).filter(isPresent);
    const usage = usages.length > 0 ? usages.reduce((a, b) => Math.max(a, b)) : null;
    const within =
      SHARES.reach * logShare(reached.length, FULL_REACH) +
      SHARES.tier * (tiers.length === 0 ? 0 : 1 - tier / tiers.length) +
      SHARES.usage * logShare(usage ?? 0, FULL_USAGE);
    return {
      score: Number(((weightOf(severity) + within) / SEVERITIES.length).toFixed(6)),
      reach: reached.length,
      consumers: reached.filter(isConsumer).length,
      tier: tiers[tier]?.name ?? null,
      usage,
    };
  };
}

/** The reasons beside severity, as short phrases. */
export function describeRank({ reach, consumers, tier, usage }: Rank): string[] {
  return [
    reach === 0 ? 'no proven reach' : `reaches ${count(reach, 'asset')}`,
    consumers > 0 ? count(consumers, 'report or model', 'reports or models') : null,
    tier,
    usage ? count(usage, 'recent use') : null,
  ].filter(isPresent);
}

function tierTextsOf({ labels, properties, customProperties }: Asset): string[] {
  const pairs = [
    ...properties.flatMap(({ name, values }) => values.map((value) => [name, value])),
    ...Object.entries(customProperties),
  ];
  return [
    ...labels.map(({ name }) => name),
    ...pairs
      .filter(([name, value]) => /tier|critical/i.test(String(name)) && !/^(false|no)$/i.test(String(value)))
      .map((pair) => pair.join(' ')),
  ];
}

function logShare(value: number, full: number): number {
  return Math.min(1, Math.log1p(Math.max(0, value)) / Math.log1p(full));
}

import { concatAll, isPresent } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { SEVERITIES, weightOf } from '@/engine/base/severity';
import { createDistinct, memoizeById } from '@/engine/catalog/by-id';
import { isConsumer, reachOf } from '@/engine/catalog/graph/reach';
import { stepDownstream } from '@/engine/catalog/graph/trace';
import { assetOf, isColumn } from '@/engine/catalog/place';
import { createTierReader } from '@/engine/catalog/tiers';
import type { Catalog } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import type { Carry } from './carry';
import type { Draft } from './detector';
import type { Rank } from './finding';

// The shares sum to less than 1, so nothing outranks a finding of higher severity.
const SHARES = { reach: 0.45, tier: 0.3, usage: 0.2 };
const PRECEDENCES = 4;
const FULL_REACH = 1_000;
const FULL_USAGE = 100_000;

/** The parts of a draft that its reach follows from. */
type Footprint = Pick<Draft, 'affected' | 'proof' | 'reachStarts'> & {
  isOfColumns: boolean;
  isMeeting: boolean;
};

export function createRanker(catalog: Catalog, { tiers }: Policy, carry: Carry): (draft: Draft) => Rank {
  const tierOf = memoizeById(catalog.assets, createTierReader(tiers));
  const distinct = createDistinct(catalog.assets);
  const follow = carry('reach', 'downstream', (subject, footprint: Footprint) => {
    const { affected, proof, reachStarts, isOfColumns, isMeeting } = footprint;
    const places = affected.concat(proof.flatMap((path) => path.slice(0, 1)));
    // A finding about a column may lean on table-level lineage, and does not reach all that its tables feed.
    // One about columns that meet does not reach all that each of them feeds alone.
    const starts = isOfColumns
      ? affected.concat(isMeeting ? [] : concatAll(proof).filter(isColumn))
      : concatAll([
          ...places.map((place) => stepDownstream(catalog, place)),
          ...proof.map((path) => path.slice(1)),
        ]);
    const reached = reachOf(catalog, reachStarts ?? starts).filter((asset) => asset !== subject);
    const involved = distinct(places, assetOf);
    return { involved, reach: reached.length, consumers: reached.filter(isConsumer).length };
  });

  return ({ severity, precedence = 0, asset, columns, affected, proof, measurable, reachStarts }) => {
    const { involved, reach, consumers } = follow(asset, {
      ...{ affected, proof, reachStarts },
      isOfColumns: columns.length > 0,
      isMeeting: measurable !== undefined,
    });
    const tier = involved.reduce((best, asset) => Math.min(best, tierOf(asset)), tiers.length);
    const usages = involved.map((asset) => asset.usage).filter(isPresent);
    const usage = usages.length > 0 ? usages.reduce((a, b) => Math.max(a, b)) : null;
    const within =
      SHARES.reach * logShare(reach, FULL_REACH) +
      SHARES.tier * (tiers.length === 0 ? 0 : 1 - tier / tiers.length) +
      SHARES.usage * logShare(usage ?? 0, FULL_USAGE);
    return {
      score: Number(
        ((weightOf(severity) + (precedence + within) / PRECEDENCES) / SEVERITIES.length).toFixed(6),
      ),
      reach,
      consumers,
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

function logShare(value: number, full: number): number {
  return Math.min(1, Math.log1p(Math.max(0, value)) / Math.log1p(full));
}

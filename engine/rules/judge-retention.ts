import { groupBy } from '@/engine/base/collections';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { acceptanceOf } from '@/engine/change/coverage';
import { isSpecial } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { isLonger, type Retention } from '@/engine/policy/retention';
import { placesOf } from '@/engine/privacy/places';
import { type Crossing, findCrossings } from './crossings';
import { type Holding, holdingsOf } from './holdings';
import type { RuleContext } from './judge-rule';
import { doubtingGroups, type Step } from './step';
import { traceFrom } from './trace';
import { traceUnseenFilters } from './unseen-filters';

export interface RetentionJudgement {
  conflicts: Crossing[];
  /** They state no retention, and may hold copies of data that has one. */
  unstatedCopies: Asset[];
  /** They state none, and their data is copied. */
  unstatedSources: Asset[];
  /** They are kept too long, if they hold the data. */
  unproven: Asset[];
}

const KEY_NAME = /(^|[_ ])(id|key)$/i;
const VIEW_TYPE = /^(explore|semantic model|custom sql)$/i;

export function statesRetention(catalog: Catalog, policy: Policy): boolean {
  const { retentionOf } = placesOf(catalog, policy);
  return catalog.assets.some((asset) => asset.presence === 'live' && retentionOf(asset));
}

/** Holds each copy of personal data to the shortest retention of the tables that the data has come through. */
export function judgeRetention(context: RuleContext): RetentionJudgement {
  const { catalog, policy, exceptions, canJudge, today } = context;
  const places = placesOf(catalog, policy);
  const retentionOf = (asset: Asset): Retention | undefined => places.retentionOf(asset)?.value;
  const isStore = (asset: Asset): boolean => canJudge(asset) && keepsData(asset);
  const mayBeCopy = ({ at, manner, form, previous, holding }: Step): boolean =>
    previous !== null &&
    form !== 'aggregated' &&
    (manner !== 'picked' || isSpecial(holding.category)) &&
    !exceptions.suppresses(at);
  const isCopy = (step: Step): boolean => mayBeCopy(step) && !step.uncertainty;
  const setsLimit = (asset: Asset): boolean => keepsData(asset) || catalog.sourcesOf(asset).length === 0;
  const holdings = holdingsOf(catalog, policy)
    .of('user')
    .filter((holding) => !isKey(holding) && setsLimit(assetOf(holding.at)));

  const conflicts = new Map<Asset, Crossing>();
  const [unstatedCopies, unstatedSources, unproven] = [new Set<Asset>(), new Set<Asset>(), new Set<Asset>()];
  // The strictest limit comes first, and speaks for a table that exceeds several.
  const groups = [...groupBy(holdings, ({ at }) => retentionOf(assetOf(at))?.days)]
    .filter(([days]) => days !== Number.POSITIVE_INFINITY)
    .sort(([a = 0], [b = 0]) => a - b);
  for (const [days, own] of groups) {
    const trace = traceFrom(
      catalog,
      policy,
      own.map((holding) => ({ holding, uncertainty: null })),
    );
    const stores = [...trace].filter(
      ([asset, steps]) => isStore(asset) && steps.map(doubtingGroups).some(mayBeCopy),
    );
    if (days === undefined) {
      for (const { holding } of stores.flatMap(([, steps]) => steps.filter(isCopy)))
        unstatedSources.add(assetOf(holding.at));
      continue;
    }
    const exceeds = (asset: Asset): boolean => {
      const kept = retentionOf(asset);
      return isStore(asset) && kept !== undefined && isLonger(kept, { days });
    };
    for (const crossing of findCrossings(trace, isCopy, exceeds))
      if (!conflicts.has(crossing.asset)) conflicts.set(crossing.asset, crossing);
    for (const [asset, steps] of stores) {
      if (!retentionOf(asset)) unstatedCopies.add(asset);
      else if (exceeds(asset) && !steps.some(isCopy)) unproven.add(asset);
    }
    const special = new Map(
      [...trace].map(([asset, steps]) => [asset, steps.filter(({ holding }) => isSpecial(holding.category))]),
    );
    const filtered = traceUnseenFilters(catalog, policy, special, {
      enters: () => true,
      isBlind: (table) => !acceptanceOf(policy, table, today, 'missing-sql'),
    });
    for (const [asset, steps] of filtered)
      if (exceeds(asset) && steps.some(mayBeCopy) && !trace.get(asset)?.some(isCopy)) unproven.add(asset);
  }
  return {
    conflicts: [...conflicts.values()],
    unstatedCopies: [...unstatedCopies],
    unstatedSources: [...unstatedSources].filter((asset) => canJudge(asset) && !unstatedCopies.has(asset)),
    unproven: [...unproven].filter((asset) => !conflicts.has(asset)),
  };
}

/** A key alone says nothing of a person, even under a label, and every table of their orders has one. */
function isKey({ at, category }: Holding): boolean {
  return category === 'user.unique_id' || (category === 'user' && isColumn(at) && KEY_NAME.test(at.name));
}

/** A view, a chart and a dashboard show what their source has, and forget it when their source does. */
function keepsData({ kind, isView, subtype }: Asset): boolean {
  if (kind === 'dataset') return !isView && !VIEW_TYPE.test(subtype ?? '');
  return kind === 'feature' || kind === 'model';
}

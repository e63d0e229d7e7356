import { memoizeSome, once, unique } from '@/engine/base/collections';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { acceptanceOf } from '@/engine/change/coverage';
import { readingsOf } from '@/engine/change/impact/readings';
import type { DetectorContext } from '@/engine/findings/detector';
import type { Policy } from '@/engine/policy/policy';
import type { RuleState } from '@/engine/policy/rule-state';
import { categoriesOf, type Rule } from '@/engine/policy/rules';
import { type Match, type Places, placesOf } from '@/engine/privacy/places';
import { oncePerCatalog } from '@/engine/privacy/readers';
import { unreadTables } from '@/engine/privacy/unread-tables';
import { type Crossing, findCrossings } from './crossings';
import { type Doubt, doubtsOfCatalog, doubtsOnTheWay, type Reached } from './doubts';
import { freeTextBeside } from './free-text';
import { holdingsOf } from './holdings';
import { doubtsOfHooks } from './hook-doubts';
import { leadingTo } from './leading-to';
import { findMismatches } from './mismatches';
import { doubtingGroups, type Step } from './step';
import { type Start, type Trace, traceFrom } from './trace';
import { traceUnseenFilters } from './unseen-filters';

const MAX_LIMITS = 50;

export interface Judgement {
  state: RuleState;
  crossings: Crossing[];
  doubts: Doubt[];
  /** Allowed places that match nothing, which can only make the rule stricter. */
  warnings: string[];
  /** How many assets are known by a class or a label to hold the data. */
  holders(): number;
  /** The assets that would break the rule, but for an exception or the scope. */
  excepted: Asset[];
  /** Of a rule that holds, the tables on the way whose lack of SQL the policy accepts. */
  withoutSql: Asset[];
}

export type RuleContext = Pick<DetectorContext, 'catalog' | 'policy' | 'exceptions' | 'canJudge' | 'today'>;

export function judgeRule(rule: Rule, context: RuleContext): Judgement {
  const { catalog, policy, exceptions, canJudge, today } = context;
  const places = placesOf(catalog, policy);
  const everyStart = once(() => startsOf(rule, catalog, policy, () => true));
  // Most data has no way to a place that the rule may forbid, and need not be followed.
  const { ends, enters } = waysOutOf(catalog, policy)(JSON.stringify({ never: rule.never, only: rule.only }));
  const trace = traceFrom(catalog, policy, startsOf(rule, catalog, policy, enters), enters);
  const isForbidden = createFence(rule, places, trace);
  const isExcused = ({ form }: Step): boolean => rule.unless.some((excuse) => excuse === form);
  const counts = (step: Step): boolean => !isExcused(step) && !exceptions.suppresses(step.at);
  const breaks = (step: Step): boolean => !step.uncertainty && counts(step);

  const isExcepted = (step: Step): boolean =>
    !step.uncertainty && !isExcused(step) && !(canJudge(assetOf(step.at)) && counts(step));
  const asJudged = (step: Step): Step => (isExcused(step) ? doubtingGroups(step) : step);
  const reachedAmong = (arrivals: Trace): Reached[] =>
    [...arrivals]
      .map(([asset, steps]) => ({ asset, steps: steps.map(asJudged).filter(counts) }))
      .filter(({ asset, steps }) => steps.length > 0 && (canJudge(asset) || asset.presence === 'absent'));

  const openIn = (arrivals: Trace): Trace =>
    new Map([...arrivals].filter(([asset]) => isForbidden(asset) !== false));
  const open = openIn(trace);
  const reached = reachedAmong(open);
  const known = new Set(reached.map(({ asset }) => asset));
  const filteredUnseen = (isAccepted: boolean): Reached[] => {
    const isBlind = (table: Asset): boolean =>
      isAccepted === Boolean(acceptanceOf(policy, table, today, 'missing-sql'));
    const arrivals = traceUnseenFilters(catalog, policy, trace, {
      enters: leadingTo(
        catalog,
        ends.filter((end) => !known.has(end)),
      ),
      isBlind,
    });
    return reachedAmong(openIn(arrivals)).filter(({ asset }) => !known.has(asset));
  };
  const crossings = findCrossings(
    open,
    breaks,
    (asset) => open.has(asset) && canJudge(asset) && isForbidden(asset) === true,
  );
  const { unmatched, warnings } = findMismatches(rule, context);
  const everywhere = once(() => reachedAmong(traceFrom(catalog, policy, everyStart())));
  const doubts = [
    ...unmatched.map((reason) => ({ reason, assets: [], reached: [] })),
    ...doubtsOnTheWay(rule, [...reached, ...filteredUnseen(false)], isForbidden, context),
    ...doubtsOfHooks(catalog, everywhere, enters),
    ...doubtsOfCatalog(rule, everywhere, context),
  ];
  const excepted = [...open]
    .filter(([asset, steps]) => asset.presence === 'live' && isForbidden(asset) && steps.some(isExcepted))
    .map(([asset]) => asset);
  const state = crossings.length > 0 ? 'broken' : doubts.length > 0 ? 'cannot-tell' : 'holds';
  const holders = (): number =>
    new Set(everyStart().flatMap(({ holding, uncertainty }) => (uncertainty ? [] : assetOf(holding.at))))
      .size;
  const accepted = state === 'holds' && policy.acceptedBlindSpots.length > 0 ? filteredUnseen(true) : [];
  const withoutSql = unique(
    accepted.flatMap(({ steps }) => steps.flatMap((step) => step.uncertainty?.at ?? [])),
  );
  return { state, crossings, doubts, warnings, holders, excepted, withoutSql };
}

/** The assets that some `never` and `only` may forbid, and those that lead there. Rules often share them. */
const waysOutOf = oncePerCatalog((catalog, policy) =>
  memoizeSome((limits) => {
    const mayForbid = createFence(JSON.parse(limits), placesOf(catalog, policy), null);
    const ends = catalog.assets.filter((asset) => mayForbid(asset) !== false);
    return { ends, enters: leadingTo(catalog, ends) };
  }, MAX_LIMITS),
);

/** Whether the rule forbids an asset. With no trace yet, it errs towards yes. A job only moves data, and is no place. */
function createFence(
  { from, never, only }: Pick<Rule, 'from' | 'never' | 'only'>,
  places: Places,
  trace: Trace | null,
): (asset: Asset) => Match {
  const isNever = never ? places.matcher(never) : () => false;
  const isAllowed = only && places.strictMatcher(only);
  const isOrigin = from && places.strictMatcher(from);
  // "From raw, only to marts" is not broken by raw itself.
  const isSource = (asset: Asset): boolean =>
    trace !== null &&
    isOrigin?.(asset) === true &&
    (trace.get(asset) ?? []).every(({ previous }) => !previous || assetOf(previous.at) === asset);
  return (asset) => {
    if (asset.kind === 'job') return false;
    const barred = isNever(asset);
    const inside = isAllowed ? isAllowed(asset) : true;
    const allowed = inside !== true && isSource(asset) ? true : inside;
    if (barred || allowed === false) return true;
    return barred === null || allowed === null ? null : false;
  };
}

function startsOf(
  { data, from }: Pick<Rule, 'data' | 'from'>,
  catalog: Catalog,
  policy: Policy,
  enters: (asset: Asset) => boolean,
): Start[] {
  const isFrom = from ? placesOf(catalog, policy).matcher(from) : () => true;
  const isOrigin = (asset: Asset): Match => enters(asset) && isFrom(asset);
  const starts: Start[] = [];
  for (const entry of data) {
    for (const holding of holdingsOf(catalog, policy).of(entry)) {
      const at = assetOf(holding.at);
      const match = isOrigin(at);
      if (match !== false) starts.push({ holding, uncertainty: match ? null : { kind: 'origin', at } });
    }
  }
  const unread = data.some((entry) => categoriesOf(entry).length > 0) ? unreadSourcesOf(catalog, policy) : [];
  return starts.concat(
    freeTextBeside(starts, catalog, policy),
    unread.filter(({ holding }) => isOrigin(assetOf(holding.at)) !== false),
  );
}

/** A table whose columns are unknown, or mean nothing to the classifier, may hold data of any class. */
const unreadSourcesOf = oncePerCatalog((catalog, policy): Start[] => {
  const tables = catalog.assets.filter(({ kind, presence }) => kind === 'dataset' && presence === 'live');
  const blank = tables.filter((table) => table.columns.length === 0 && catalog.sourcesOf(table).length === 0);
  // What SQL makes is known by what it is made from.
  const readings = readingsOf(catalog);
  const isDerived = (table: Asset): boolean =>
    readings.factsOf(table).length > 0 && !readings.whyUnparsed(table) && catalog.sourcesOf(table).length > 0;
  const originals = tables.filter((table) => !isDerived(table));
  return [...blank, ...unreadTables(catalog, policy, originals).assets].map((at) => ({
    holding: { at, category: 'user', form: 'plain', label: null, evidence: () => '' },
    uncertainty: { kind: 'unread', at },
  }));
});

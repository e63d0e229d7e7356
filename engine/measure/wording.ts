import { count, formatNumber, listOf } from '@/engine/util/prose';
import type { Measurement } from './measure';
import type { Mitigation } from './mitigate';
import type { Target } from './search/assess';
import type { TradeOff } from './search/trade-offs';
import type { SizeBand, Statistics } from './statistics';
import type { Thresholds } from './verdict';

// The sentences that the page and the command line share.

export const NOT_ANONYMITY =
  'Reaching these thresholds lowers the risk. It does not prove that the file is anonymous: someone may know more than the columns measured here.';

type Result = Statistics & Pick<Measurement, 'people' | 'belowL' | 'sensitive'> & { thresholds: Thresholds };

/** Never rounds to none or to all, since one person in a million is not nobody. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  if (share > 0.99 && share < 1) return '>99%';
  return `${Number((share * 100).toFixed(share < 0.1 ? 1 : 0))}%`;
}

/** "120 people" or "120 rows", by what was counted. */
export function members(amount: number, { people }: Pick<Measurement, 'people'>): string {
  return people === undefined ? count(amount, 'row') : count(amount, 'person', 'people');
}

export function headlineOf(result: Result): string {
  const { total, unique, belowK, belowL, minK, sensitive, thresholds } = result;
  const everyone = members(total, result);
  if (unique === total)
    return total === 1 ? `There is only ${everyone}` : `Every one of these ${everyone} is unique`;
  if (unique > 0) return `${formatNumber(unique)} of these ${everyone} can be singled out`;
  if (belowK > 0)
    return `Nobody is unique, but ${members(belowK, result)} are in groups of fewer than ${thresholds.k}`;
  if (belowL) return `Nobody stands out, but ${sensitive} is given away for ${members(belowL, result)}`;
  return `Everyone blends into a group of at least ${formatNumber(minK)}`;
}

export function explanationOf(result: Measurement): string {
  const { columns, unique, belowK, belowL, minK, total, sensitive, thresholds } = result;
  const outsider = `Someone who knows a person's ${listOf(columns, 5)}`;
  const narrows =
    unique > 0
      ? `${outsider} can pick out ${unique === total ? 'exactly who they are' : 'any of them'}.`
      : `${outsider} is left with ${members(minK, result)} or more to choose from.`;
  const small =
    unique > 0 &&
    belowK > unique &&
    `In all, ${percent(belowK / total)} are in groups of fewer than ${thresholds.k}.`;
  const variety =
    thresholds.l === 2 ? 'everyone has the same' : `there are fewer than ${thresholds.l} values of`;
  const alike =
    belowL && `For ${members(belowL, result)}, finding the group is enough: in it, ${variety} ${sensitive}.`;
  return [narrows, small, alike].filter(Boolean).join(' ');
}

/** What the verdict does not cover. */
export function warningsOf({ directIdentifiers, notMeasured }: Measurement): string[] {
  const identifiers = directIdentifiers.map(({ column, holds }) => `${column} (${holds})`);
  return [
    identifiers.length > 0 &&
      `Direct identifiers point to a person on their own, whatever the verdict: ${listOf(identifiers, 8)}.`,
    notMeasured.length > 0 &&
      `Not measured, though an outsider may know ${notMeasured.length === 1 ? 'it' : 'them'} too: ${listOf(notMeasured, 8)}.`,
  ].filter((warning) => typeof warning === 'string');
}

export function describeEmptyCells({ emptyCells }: Measurement): string {
  const places = emptyCells.map(({ column, cells }) => `${formatNumber(cells)} in ${column}`);
  return `An empty cell counts as a value of its own${places.length > 0 ? `: ${listOf(places, 8)}` : '; the measured columns have none'}.`;
}

export function describeThresholds({ thresholds: { k, l, criticalShare }, sensitive }: Measurement): string {
  const variety = sensitive === undefined ? '' : ` and at least ${count(l, 'value')} of ${sensitive}`;
  return `Clear means that every group has at least ${k} members${variety}. Critical means that someone is unique and at least ${percent(criticalShare)} are in smaller groups.`;
}

export function describeBand({ from, to }: SizeBand): string {
  if (to === null) return `${formatNumber(from)}+`;
  return from === to ? formatNumber(from) : `${formatNumber(from)}–${formatNumber(to)}`;
}

/** "1 → 20, keeps 71%" */
export function describeTradeOff({ minK, utility }: TradeOff, { minKBefore }: Mitigation): string {
  return `${formatNumber(minKBefore)} → ${formatNumber(minK)}, keeps ${percent(utility)}`;
}

export function describeSuppression({ suppressedRows }: TradeOff, { rows }: Mitigation): string {
  if (suppressedRows === 0) return 'removes no rows';
  return `removes ${count(suppressedRows, 'row')} (${percent(suppressedRows / rows)})`;
}

/** The columns that a trade-off changes, and how. */
export function changesOf({ levels }: TradeOff, { columns }: Mitigation): { column: string; step: string }[] {
  return columns.flatMap(({ name, steps }, at) =>
    levels[at] ? { column: name, step: steps[levels[at]] ?? '' } : [],
  );
}

export function describeNoFix({ k, maxSuppression }: Target): string {
  const removal = maxSuppression > 0 ? `${percent(maxSuppression)} of the rows may go` : 'no rows may go';
  return `Nothing reaches the target of ${k} in every group while ${removal}, even with each column as coarse as it may be.`;
}

export function describeSearch({ isOptimal, combinations, counted }: Mitigation): string {
  const all = combinations > 1e15 ? 'over a quadrillion combinations' : count(combinations, 'combination');
  return isOptimal
    ? `The first loses the least information of ${combinations === 1 ? 'the' : 'all'} ${all}.`
    : `These are the best found in ${formatNumber(counted)} of ${all}, too many to prove that none is better. Pin a column to narrow the search.`;
}

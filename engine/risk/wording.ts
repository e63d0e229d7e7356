import { unique as distinct, groupBy } from '@/engine/base/collections';
import { capitalize, count, formatNumber, listOf } from '@/engine/base/prose';
import type { Measurement, Risk } from './measure';
import type { Mitigation } from './mitigate';
import type { Contents } from './release/columns';
import type { Target } from './search/assess';
import type { TradeOff } from './search/trade-offs';
import type { SizeBand } from './statistics';

// The sentences that the page and the command line share.

const MAX_LISTED_COLUMNS = 40;

export const NOT_ANONYMITY =
  'Reaching these thresholds lowers the risk. It does not prove that the file is anonymous: someone may know more than the columns measured here.';

/** Never rounds to none or to all, since one person in a million is not nobody. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  if (share > 0.99 && share < 1) return '>99%';
  return `${Number((share * 100).toFixed(share < 0.1 ? 1 : 0))}%`;
}

export function people(amount: number): string {
  return count(amount, 'person', 'people');
}

type RiskResult = Risk & Pick<Measurement, 'stillHolds'>;

/** Clear stands alone only when nothing else in the file points to a person. */
export function verdictLabelOf({
  verdict,
  stillHolds = [],
}: Pick<RiskResult, 'verdict' | 'stillHolds'>): string {
  return stillHolds.length > 0 ? 'Clear on the measured columns only' : capitalize(verdict);
}

export function headlineOf(result: RiskResult): string {
  const { total, unique, belowK, belowL, minK, sensitive, thresholds, stillHolds = [] } = result;
  if (total === 1) return 'There is only one person here';
  if (unique === total) return `Every one of these ${people(total)} is unique`;
  if (unique > 0) return `${formatNumber(unique)} of these ${people(total)} can be singled out`;
  if (belowK > 0)
    return `Nobody is unique, but ${people(belowK)} are in groups of fewer than ${thresholds.k}`;
  if (belowL) return `Nobody stands out, but ${sensitive} is given away for ${people(belowL)}`;
  const crowd = `Everyone blends into a group of at least ${formatNumber(minK)}`;
  if (stillHolds.length === 0) return crowd;
  const kinds = distinct(
    stillHolds.map(({ isIdentifier }) => (isIdentifier ? 'identifiers' : 'nearly unique columns')),
  );
  return `${crowd}, but the file still holds ${listOf(kinds.sort())}`;
}

/** The headline for where it may be read alone, with the columns that it speaks of. */
export function summaryOf(result: RiskResult): string {
  const columns = listOf(result.stillHolds?.map(({ column }) => column) ?? []);
  return columns ? `${headlineOf(result)}: ${columns}` : headlineOf(result);
}

export function explanationOf(result: Measurement): string {
  const { columns, unique, belowK, belowL = 0, minK, total, sensitive, thresholds } = result;
  const outsider = `Someone who knows a person's ${listOf(columns, 5)}`;
  const narrows =
    unique > 0
      ? `${outsider} can find them in the file${sensitive === undefined ? '' : `, and read their ${sensitive}`}.`
      : `${outsider} can narrow them down to no fewer than ${people(minK)}.`;
  const small =
    unique > 0 &&
    belowK > unique &&
    `In all, ${percent(belowK / total)} are in groups of fewer than ${thresholds.k}.`;
  const variety =
    thresholds.l === 2 ? 'everyone has the same' : `there are fewer than ${thresholds.l} values of`;
  const alike =
    belowL > unique &&
    `For ${people(belowL)}, knowing their group reveals the sensitive value: in that group, ${variety} ${sensitive}.`;
  return [narrows, small, alike].filter(Boolean).join(' ');
}

/** What the verdict does not cover. */
export function warningsOf({
  directIdentifiers,
  stillHolds,
  notMeasured,
  repeatedPerson,
}: Measurement): string[] {
  const identifiers = (stillHolds ?? directIdentifiers).map(({ column, holds }) => `${column} (${holds})`);
  return [
    identifiers.length > 0 &&
      `These columns can identify a person on their own, however large the groups are: ${listOf(identifiers, 8)}.`,
    repeatedPerson !== undefined &&
      `Each row was counted as a person, but ${repeatedPerson} repeats. Make it the person column, or the groups look larger than they are.`,
    notMeasured.length > 0 && describeUnmeasured(notMeasured),
  ].filter((warning) => typeof warning === 'string');
}

export function describeUnmeasured(columns: readonly string[]): string {
  return `Not measured, though an outsider may know ${columns.length === 1 ? 'it' : 'them'} too: ${listOf(columns, 8)}.`;
}

export function describeEmptyCells({ emptyCells, sensitive }: Measurement): string {
  const places = emptyCells.map(({ column, cells }) => `${formatNumber(cells)} in ${column}`);
  const rule = `An empty cell counts as a value of its own${sensitive === undefined ? '' : `, except in ${sensitive}, where it is not counted`}`;
  return `${rule}${places.length > 0 ? `: ${listOf(places, 8)}` : '; the measured columns have none'}.`;
}

export function describeThresholds({ thresholds: { k, l, criticalShare }, sensitive }: Risk): string {
  const variety = sensitive === undefined ? '' : ` and at least ${count(l, 'value')} of ${sensitive}`;
  return `Clear means that every group has at least ${k} people${variety}. Critical means that someone is unique and at least ${percent(criticalShare)} are in smaller groups.`;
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

/** The steps that a trade-off takes, each with the columns that it changes. */
export function changesOf(
  { levels }: TradeOff,
  { columns }: Mitigation,
): { columns: string; step: string }[] {
  const changes = columns.flatMap(({ name, steps }, at) =>
    levels[at] ? { name, step: steps[levels[at]] ?? '' } : [],
  );
  return [...groupBy(changes, ({ step }) => step)].map(([step, changed]) => ({
    columns: changed.map(({ name }) => name).join(', '),
    step,
  }));
}

export function describeContents({ kept, leftOut, renumbered }: Contents, noun = 'fixed file'): string {
  const names = kept.map((name) => (name === renumbered ? `${name} (renumbered)` : name));
  const lacks =
    leftOut.length > 0 ? `It leaves out ${listOf(leftOut, MAX_LISTED_COLUMNS)}.` : 'No column is left out.';
  return `The ${noun} has ${listOf(names, MAX_LISTED_COLUMNS)}. ${lacks}`;
}

export function describeNoFix({ k, maxSuppression }: Target): string {
  const removal =
    maxSuppression > 0 ? `${percent(maxSuppression)} of the rows may be removed` : 'no rows may be removed';
  return `No fix reaches the target of ${k} people in every group while ${removal}, even with each column generalised as far as allowed.`;
}

export function describeSearch({ isOptimal, combinations, counted }: Mitigation): string {
  const all = combinations > 1e15 ? 'over a quadrillion combinations' : count(combinations, 'combination');
  return isOptimal
    ? `Of ${all}, the first option reaches the target with the least loss of information.`
    : `These are the best found in ${formatNumber(counted)} of ${all}. There are too many to try them all, so a better one may exist. Pin a column to narrow the search.`;
}

import { formatNumber, listOf } from '@/engine/base/prose';
import type { Risk } from '@/engine/risk/measure';
import { statisticsOf } from '@/engine/risk/statistics';
import { type Thresholds, verdictOf } from '@/engine/risk/verdict';
import { people, percent } from '@/engine/risk/wording';
import { type CountRow, histogramOf, sumOf } from './counts';
import type { Question } from './question';

/** What was counted, and the counts. */
export interface Tally extends Question {
  counts: CountRow[];
}

/** The statistics and the verdict of a file, for a table. */
export function riskOf(
  { columns, person, sensitive, counts }: Tally,
  { k, l, criticalShare }: Thresholds,
): Risk {
  const histogram = histogramOf(counts);
  const diversity = sensitive && {
    sensitive,
    distinctL: counts.reduce((least, { variety = 1 }) => Math.min(least, variety), Number.POSITIVE_INFINITY),
    belowL: sumOf(
      counts.filter(({ variety = 1 }) => variety < l),
      'peopleByVariety',
    ),
  };
  const statistics = { ...statisticsOf(histogram, k), ...diversity };
  const thresholds = { k, l, criticalShare };
  return {
    ...(person ? { people: statistics.total, person } : { rows: statistics.total }),
    ...(person && counts.some(({ people }) => people === undefined) && { countsInEachGroup: true }),
    ...statistics,
    ...{ verdict: verdictOf(statistics, thresholds), thresholds, columns, histogram },
  };
}

/** "By zip and age, 540 of 600 people are unique, and 98% are in groups of fewer than 5." */
export function describeRisk({
  columns,
  total,
  unique,
  belowK,
  belowL,
  minK,
  sensitive,
  thresholds,
}: Risk): string {
  const by = `By ${listOf(columns, 5)}`;
  const small = `${percent(belowK / total)} are in groups of fewer than ${thresholds.k}`;
  if (unique > 0)
    return `${by}, ${formatNumber(unique)} of ${people(total)} ${unique === 1 ? 'is' : 'are'} unique, and ${small}.`;
  if (belowK > 0) return `${by}, nobody among ${people(total)} is unique, but ${small}.`;
  const crowd = `${by}, each of ${people(total)} is in a group of at least ${formatNumber(minK)}`;
  return belowL
    ? `${crowd}, but the group gives ${sensitive} away for ${formatNumber(belowL)} of them.`
    : `${crowd}.`;
}

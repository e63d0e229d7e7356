import { unique } from '@/engine/base/collections';
import { formatNumber, truncate } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { indexByUrn } from '@/engine/catalog/place-name';
import {
  type Affected,
  type ChangeReview,
  type Coverage,
  type CoverageGap,
  describeLocation,
} from '@/engine/change/review';
import {
  describeTerm,
  EFFECT_TITLES,
  inheritedRole,
  namesOfAssets,
  percentOf,
  telling,
  VERDICT_TITLES,
} from '@/engine/change/wording';
import {
  type AffectedRow,
  affectedRows,
  describeGroup,
  describeRow,
  groupRows,
} from '@/engine/reports/affected-list';

type Assets = ReadonlyMap<string, AssetSummary>;

const MAX_EXPRESSION_LENGTH = 160;

export function reviewText(review: ChangeReview): string[] {
  const assets = indexByUrn(review.assets);
  return printLines([
    `${VERDICT_TITLES[review.verdict].toUpperCase()}  ${review.summary}`,
    ...affectedLines(review.affected, assets),
    ...(review.isSafeAnywhere ? [] : coverageLines(review.coverage)),
    ...whomToTellLines(review.whomToTell, assets),
  ]);
}

export function printLines(lines: readonly string[]): string[] {
  return lines.map((line) => `${printable(line)}\n`);
}

/** A line for each asset. Those that feel the change first, or may, also say why. */
export function affectedLines(
  affected: readonly Affected[],
  assets: Assets,
  { titles = EFFECT_TITLES, max = Infinity } = {},
): string[] {
  return groupRows(affectedRows(affected, assets), 'order').flatMap((group) => [
    '',
    describeGroup(group),
    ...group.rows
      .slice(0, max)
      .flatMap((row) => [`  ${describeRow(row, titles)}`, ...unique(explained(row).flatMap(placeLines))]),
    ...(group.rows.length > max
      ? [`  and ${formatNumber(group.rows.length - max)} more, which --format json lists with their paths`]
      : []),
  ]);
}

function explained({ places, stage }: AffectedRow): Affected[] {
  return places.filter(({ direct, location }) => direct || location || stage === 'unconfirmed');
}

function placeLines({ reason, expression, location }: Affected): string[] {
  return [
    `    ${reason}`,
    ...(telling(expression) ? [`      ${truncate(expression, MAX_EXPRESSION_LENGTH)}`] : []),
    ...(location ? [`      ${describeLocation(location)}`] : []),
  ];
}

export function coverageLines({ score, terms, blindSpots, doubts, accepted }: Coverage): string[] {
  const gapLines = (title: string, gaps: readonly CoverageGap[]): string[] =>
    gaps.length === 0
      ? []
      : ['', title, ...gaps.flatMap(({ reason, remedy }) => [`  ${reason}`, `    ${remedy}`])];
  return [
    '',
    `Coverage ${percentOf(score)} = ${terms.map(({ share }) => percentOf(share)).join(' × ')}`,
    ...terms.map((term) => `  ${percentOf(term.share).padStart(4)}  ${describeTerm(term)}`),
    ...gapLines('Blind spots', blindSpots),
    ...gapLines(
      'To check the unconfirmed assets',
      doubts.filter(({ kind }) => kind !== 'queried'),
    ),
    ...gapLines(
      'Queries',
      doubts.filter(({ kind }) => kind === 'queried'),
    ),
    ...(accepted.length > 0 ? ['', 'Accepted blind spots'] : []),
    ...accepted.flatMap(({ reason, until, acceptedBecause }) => [
      `  ${reason}`,
      `    Until ${until}: ${acceptedBecause}`,
    ]),
  ];
}

export function whomToTellLines(whomToTell: ChangeReview['whomToTell'], assets: Assets): string[] {
  return [
    ...(whomToTell.length > 0 ? ['', 'Whom to tell'] : []),
    ...whomToTell.map(({ owner, assets: urns }) => {
      const role = inheritedRole(urns.map((urn) => assets.get(urn)));
      return `  ${owner ?? 'No owner'}${role ? ` (${role})` : ''}: ${namesOfAssets(urns, assets)}`;
    }),
  ];
}

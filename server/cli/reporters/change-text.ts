import { groupBy } from '@/engine/base/collections';
import { formatNumber, truncate } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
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
  namesOfAssets,
  nounOfSite,
  percentOf,
  telling,
  VERDICT_TITLES,
} from '@/engine/change/wording';

type Assets = ReadonlyMap<string, AssetSummary>;

const MAX_LISTED = 40;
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

export function affectedLines(
  affected: readonly Affected[],
  assets: Assets,
  titles = EFFECT_TITLES,
): string[] {
  return [...groupBy(affected, ({ effect }) => effect)].flatMap(([effect, places]) => [
    '',
    `${titles[effect]} (${formatNumber(places.length)})`,
    ...places
      .slice(0, MAX_LISTED)
      .flatMap((place) => [
        `  ${[placeName(place, assets), place.site ? nounOfSite(place.site.kind) : place.direct && 'direct', place.isAccepted && 'accepted', place.location && describeLocation(place.location)].filter(Boolean).join(' · ')}`,
        `    ${place.reason}`,
        ...(telling(place.expression) ? [`      ${truncate(place.expression, MAX_EXPRESSION_LENGTH)}`] : []),
      ]),
    ...(places.length > MAX_LISTED
      ? [`  and ${formatNumber(places.length - MAX_LISTED)} more, which --format json lists with their paths`]
      : []),
  ]);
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
    ...gapLines('To check the unconfirmed assets', doubts),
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
    ...whomToTell.map(
      ({ owner, assets: urns }) => `  ${owner ?? 'No owner'}: ${namesOfAssets(urns, assets)}`,
    ),
  ];
}

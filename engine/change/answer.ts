import { unique } from '@/engine/base/collections';
import { count, formatNumber, listOf } from '@/engine/base/prose';
import { indexByUrn } from '@/engine/catalog/place-name';
import { platformName } from '@/engine/catalog/platforms';
import { failsLoudly, listAffectedAssets } from './affected-assets';
import { describeProposal, MAX_QUOTED_LENGTH } from './proposed-change';
import type { Affected, ChangeReview, Coverage, CoverageGap, Effect } from './review';
import { type Assets, countPlaces } from './wording';

/** What a change does, in plain words. */
export interface Answer {
  headline: string;
  /** Sentences that qualify it. */
  notes: string[];
}

/** Among fewer assets than this, which come first needs no saying. */
export const MANY_ASSETS = 5;

/** "Renaming orders.total to amount". */
export function titleOfReview({
  subject,
  change,
  assets,
}: Pick<ChangeReview, 'subject' | 'change' | 'assets'>): string {
  const table = assets.find(({ urn }) => urn === subject.asset)?.name ?? subject.asset;
  return describeProposal(`${table}.${subject.column}`, change);
}

export function answerOfReview(review: Omit<ChangeReview, 'summary'>): Answer {
  const { change, affected, coverage } = review;
  const title = titleOfReview(review);
  if (review.isSafeAnywhere) {
    const why =
      change.kind === 'add'
        ? 'no star that it passes through needs the columns as they are'
        : 'every value still fits';
    return { headline: `${title} is safe: ${why}.`, notes: [] };
  }
  const { headline, notes } = answerOf(title, affected, coverage, indexByUrn(review.assets));
  const isCut = change.kind === 'redefine' && change.meaning.length > MAX_QUOTED_LENGTH;
  return { headline, notes: isCut ? [`The new meaning in full: “${change.meaning}”`, ...notes] : notes };
}

export function joinAnswer({ headline, notes }: Answer): string {
  return [headline, ...notes].join(' ');
}

/** `title` opens it, as in "Dropping orders.total". An asset counts once, under its worst effect. */
export function answerOf(
  title: string,
  affected: readonly Affected[],
  coverage: Coverage,
  assets: Assets,
): Answer {
  const counted = affected.filter(({ isAccepted }) => !isAccepted);
  // The worst come first, so reversed they are the ones that the map keeps.
  const worst = new Map(
    counted
      .filter(({ site }) => !site)
      .map(({ asset, effect }) => [asset, effect] as const)
      .reverse(),
  );
  const having = (effect: Effect): Affected[] =>
    counted.filter((place) => place.effect === effect && (place.site || worst.get(place.asset) === effect));
  const [hard, quiet, unconfirmed] = [having('hard-break'), having('silent-break'), having('unconfirmed')];
  // A copy holds the changed value faithfully. The harm is done where something is made of it.
  const isComputed = quiet.some(({ isCopy, column, site }) => !isCopy && !site && column !== null);
  const silent = quiet.filter(({ isCopy }) => !isCopy || !isComputed);
  const copies = assetCount(quiet) - assetCount(silent);

  const isPartial = coverage.blindSpots.length > 0;
  const tally = (places: Affected[]): string =>
    `${isPartial ? 'at least ' : ''}${countPlaces(places, assets)}`;
  const harms = [
    hard.length > 0 && `breaks ${tally(hard)}`,
    silent.length > 0 && `silently breaks ${tally(silent)}`,
  ].filter(Boolean);
  const through = copies > 0 ? `, through ${count(copies, 'copy', 'copies')}` : '';
  const queried = coverage.doubts.filter(({ kind }) => kind === 'queried');
  const isSafe = !isPartial && unconfirmed.length + queried.length === 0;
  return {
    headline:
      harms.length > 0
        ? `${title} ${harms.join(', and ')}${through}${describeFirst(counted)}.`
        : `${title} breaks nothing${isSafe ? '' : ' that is visible, but it may still be unsafe'}.`,
    notes: [
      unconfirmed.length > 0 &&
        `It may ${harms.length > 0 ? 'also ' : ''}affect ${countPlaces(unconfirmed, assets)}, which lineage cannot confirm.`,
      describeQueries(queried),
      ...describeDarkness(coverage.blindSpots, assets),
    ].filter((note) => note !== false),
  };
}

function assetCount(places: readonly Affected[]): number {
  return unique(places.filter(({ site }) => !site).map(({ asset }) => asset)).length;
}

function describeFirst(affected: readonly Affected[]): string {
  const broken = listAffectedAssets(affected).filter(({ stage }) => stage !== 'unconfirmed');
  const first = broken.filter(({ stage }) => stage === 'first');
  if (broken.length < MANY_ASSETS || first.length === 0 || first.length === broken.length) return '';
  const [one, many] = failsLoudly(first) ? ['fails', 'fail'] : ['is hit', 'are hit'];
  return `; ${formatNumber(first.length)} ${first.length === 1 ? one : many} first`;
}

function describeQueries([first, ...rest]: readonly CoverageGap[]): string | false {
  if (!first) return false;
  const others = rest.filter(({ queries }) => queries);
  return others.length === 0
    ? first.reason
    : `${first.reason} It was also queried in ${count(others.length, 'table')} that a * passes it to.`;
}

function describeDarkness(gaps: readonly CoverageGap[], assets: Assets): (string | false)[] {
  const names = gaps.flatMap(({ platform, asset }) =>
    platform ? platformName(platform) : (assets.get(asset ?? '')?.name ?? []),
  );
  return [
    names.length > 0 && `Nothing can be seen inside ${listOf(names)}.`,
    gaps.some(({ kind, asset }) => kind === 'malformed-record' && !assets.has(asset ?? '')) &&
      'A malformed record may hide a downstream asset.',
    gaps.some(({ kind }) => kind === 'no-inventory') &&
      'No inventory of platforms has been confirmed, so tools outside the catalog may also read it.',
  ];
}

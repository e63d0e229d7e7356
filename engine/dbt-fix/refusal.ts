import { unique } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { count, listOf } from '@/engine/base/prose';
import { escapeMarkdown } from '@/engine/base/untrusted-text';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import { platformName } from '@/engine/catalog/platforms';
import { titleOfReview } from '@/engine/change/answer';
import type { ChangeReview, CoverageGap } from '@/engine/change/review';
import type { FactOf } from '@/engine/writeback/change';
import { cappedList } from './wording';

/** Why no code is written. */
export interface Refusal {
  summary: string;
  /** Each has the metadata that would close it, as its `remedy`. */
  blindSpots: CoverageGap[];
  /** A document for DataHub, so that whoever opens the table learns why the change is held. */
  decision: FactOf<'document'>;
}

/** A person's decision to have code written despite the blind spots. */
export interface Override {
  reason: string;
  by: string;
  blindSpots: CoverageGap[];
}

/** Null where coverage allows a fix. A consumer that is only unconfirmed is visible, and does not block one. */
export function refusalOf(review: ChangeReview): Refusal | null {
  const { blindSpots } = review.coverage;
  if (blindSpots.length === 0) return null;
  const summary = `No code is written: ${whereUnseen(review)}, so a fix could not be known to be complete.`;
  const title = `Held: ${titleOfReview(review)}`;
  const text = decisionText(review, summary);
  const entity = `urn:li:document:lineament-${digestOf(review.subject.asset + title + text).slice(0, 24)}`;
  return {
    summary,
    blindSpots,
    decision: { kind: 'document', subtype: 'Decision', entity, title, text, assets: [review.subject.asset] },
  };
}

function whereUnseen({ coverage: { blindSpots }, assets }: ChangeReview): string {
  const byUrn = indexByUrn(assets);
  const places = blindSpots.flatMap(({ asset, platform }) => {
    if (asset) return `behind ${byUrn.get(asset)?.name ?? asset}`;
    return platform ? `in ${platformName(platform)}` : [];
  });
  if (places.length > 0) return `consumers ${listOf(unique(places))} cannot be seen`;
  return blindSpots.some(({ kind }) => kind === 'malformed-record')
    ? 'a malformed record may hide a consumer'
    : 'nothing says which platforms read this data';
}

/** With no time in it, since the same refusal must give the same document. */
function decisionText(review: ChangeReview, summary: string): string {
  const { affected, coverage, assets } = review;
  const byUrn = indexByUrn(assets);
  const known = affected.map(({ effect, owners, ...place }) => {
    const owner = owners.length > 0 ? `, owned by ${listOf(owners)}` : '';
    return escapeMarkdown(`${placeName(place, byUrn)}: ${effect.replace('-', ' ')}${owner}`);
  });
  return [
    '## Decision',
    `${escapeMarkdown(titleOfReview(review))} is held. ${escapeMarkdown(summary)}`,
    '## What is missing',
    cappedList(
      coverage.blindSpots.map(
        ({ reason, remedy }) => `${escapeMarkdown(reason)} **${escapeMarkdown(remedy)}**`,
      ),
    ),
    '## What is known',
    known.length > 0
      ? `At least ${count(known.length, 'place is', 'places are')} affected.\n\n${cappedList(known)}`
      : 'Nothing visible is affected, which does not show that nothing is.',
    '## What happens next',
    'Once a scan finds this metadata, a fix can be written. To go ahead sooner, override the refusal with a reason.\n',
  ].join('\n\n');
}

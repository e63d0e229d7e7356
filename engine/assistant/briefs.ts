import { digestOf } from '@/engine/base/digest';
import { truncate } from '@/engine/base/prose';
import { END_LENGTH, lengthOf, type PathPlace } from '@/engine/catalog/long-paths';
import { type Place, placeKey } from '@/engine/catalog/place';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import { describeProposal, type ProposedChange } from '@/engine/change/proposed-change';
import type { ChangeReview } from '@/engine/change/review';
import { DETECTORS } from '@/engine/detectors';
import type { Finding } from '@/engine/findings/finding';
import { pathsOf } from '@/engine/findings/shorten-findings';
import type { ViewContext } from '@/engine/reports/views/view-context';
import { factsAbout, sample } from './facts';
import { asToken, Glossary } from './glossary';
import type { ExplainTask, TriageTask } from './task';

const MAX_PLACES = 8;
const MAX_PATHS = 3;
const MAX_STEPS = 8;
const MAX_MEANING_LENGTH = 300;

/** A finding's title, summary and evidence can quote the catalog, so the brief is made of its other fields. */
export function findingTask(
  context: ViewContext,
  job: 'explain' | 'triage',
  finding: Finding,
): ExplainTask | TriageTask {
  const { detector, severity, asset, columns, affected, rank } = finding;
  const glossary = new Glossary(context);
  const facts = (place: Place): object => factsAbout(context, glossary, place);
  const brief = {
    detector,
    fault: DETECTORS.find(({ name }) => name === detector)?.description,
    severity,
    asset: facts({ asset, column: null }),
    columns: sample(columns, MAX_PLACES, (column) => facts({ asset, column })),
    affected: sample(affected, MAX_PLACES, facts),
    lineage: sample(
      pathsOf(finding).filter(({ length }) => length > 1),
      MAX_PATHS,
      (path) => pathText(glossary, path),
    ),
    assetsDownstream: rank.reach,
    reportsOrModelsDownstream: rank.consumers,
    tier: rank.tier && asToken(rank.tier),
  };
  const briefing = { subject: finding.id, title: finding.title, brief, glossary: glossary.entries };
  return job === 'triage' ? { job, severity, ...briefing } : { job, ...briefing };
}

export function reviewTask(context: ViewContext, review: ChangeReview): ExplainTask {
  const { subject, change, verdict, affected, coverage } = review;
  const glossary = new Glossary(context);
  const brief = {
    column: factsAbout(context, glossary, subject),
    proposedChange: changeFacts(change),
    verdict,
    affected: sample(affected, MAX_PLACES, ({ asset, column, effect, direct, path }) => ({
      ...factsAbout(context, glossary, { asset, column }),
      effect,
      ...(!direct && { lineage: pathText(glossary, path) }),
    })),
    blindSpots: sample(coverage.blindSpots, MAX_PLACES, ({ kind, platform, asset }) => ({
      kind,
      platform: platform && asToken(platform),
      asset: asset && glossary.idOf({ asset, column: null }),
    })),
  };
  return {
    job: 'explain',
    subject: `review-${digestOf(JSON.stringify([placeKey(subject), change])).slice(0, 16)}`,
    title: describeProposal(placeName(subject, indexByUrn(review.assets)), change),
    brief,
    glossary: glossary.entries,
  };
}

/** Its words are those of the person who asks, and not the catalog's. */
function changeFacts(change: ProposedChange): object {
  return change.kind === 'redefine'
    ? { ...change, meaning: truncate(change.meaning, MAX_MEANING_LENGTH) }
    : change;
}

function pathText(glossary: Glossary, path: readonly PathPlace[]): string {
  const ids = (places: readonly Place[]): string[] => places.map((place) => glossary.idOf(place));
  const length = lengthOf(path);
  const half = length > path.length ? END_LENGTH : MAX_STEPS / 2;
  const steps =
    length > MAX_STEPS
      ? [...ids(path.slice(0, half)), `(${length - 2 * half} more)`, ...ids(path.slice(-half))]
      : ids(path);
  return steps.join(' -> ');
}

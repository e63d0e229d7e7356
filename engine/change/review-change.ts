import { asWritten } from '@/engine/catalog/dbt/as-written';
import { assetOf, type Place } from '@/engine/catalog/place';
import type { Catalog } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { answerOfReview, joinAnswer } from './answer';
import { assetsOfGaps, listAffected, summarizeAssets, verdictOf, whomToTell } from './assess';
import { acceptanceOf, coverageOf } from './coverage';
import { disturbanceOf, refuseTakenName } from './disturbance';
import { isGentle, type UpstreamChange } from './impact/hit';
import { type Impact, traceImpact } from './impact/trace-impact';
import { type Locator, MANIFEST_LOCATOR } from './locator';
import type { ProposedChange } from './proposed-change';
import { resolveColumn, resolveTable } from './resolve-column';
import type { ChangeReview } from './review';

export interface ChangeRequest {
  /** A URN, a name or the end of a qualified name. */
  asset: string;
  column: string;
  change: ProposedChange;
}

/** What a change to one column would break, and how sure that is. `now` judges the policy's expiries. */
export function reviewChange(
  catalog: Catalog,
  policy: Policy,
  request: ChangeRequest,
  now: number,
  locator?: Locator,
): ChangeReview {
  return examineChange(catalog, policy, request, now, locator).review;
}

/** The review, with the walk that it rests on, which is through the catalog as it is written. */
export function examineChange(
  stored: Catalog,
  policy: Policy,
  { asset, column: name, change }: ChangeRequest,
  now: number,
  locator = MANIFEST_LOCATOR,
): { review: ChangeReview; impact: Impact } {
  const catalog = asWritten(stored);
  const table = resolveTable(catalog, asset);
  let subject: Place = { asset: table.urn, column: name };
  let disturbance: UpstreamChange = { kind: 'added', table, name };
  if (change.kind === 'add') refuseTakenName(table, name);
  else {
    const column = resolveColumn(table, name);
    subject = { ...subject, column: column.name };
    disturbance = disturbanceOf(catalog, column, change);
  }

  const impact = traceImpact(catalog, disturbance, {
    isAccepted: (reader, lacksSql) =>
      acceptanceOf(policy, reader, now, lacksSql ? 'missing-sql' : undefined) !== undefined,
  });
  const isExposed = !isGentle(disturbance) || impact.hits.length > 0;
  const coverage = coverageOf(catalog, policy, isExposed ? [impact] : [], now);
  const affected = listAffected(impact.hits, locator);
  const reached = [...(isExposed || change.kind === 'add' ? impact.passes : []), ...impact.hits].map(
    ({ at }) => assetOf(at).urn,
  );
  const assets = summarizeAssets(catalog, [table.urn, ...reached, ...assetsOfGaps(coverage)]);

  const facts = { subject, change, verdict: verdictOf(affected, coverage), isSafeAnywhere: !isExposed };
  const details = { affected, coverage, whomToTell: whomToTell(affected), assets };
  const summary = joinAnswer(answerOfReview({ ...facts, ...details }));
  return { review: { ...facts, summary, ...details }, impact };
}

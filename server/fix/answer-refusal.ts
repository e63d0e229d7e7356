import { LineamentError } from '@/engine/base/errors';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import { titleOfReview } from '@/engine/change/answer';
import type { Refusal } from '@/engine/dbt-fix/refusal';
import { addition, type ChangeSet } from '@/engine/writeback/proposals/change-set';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller } from '@/server/core/caller';
import type { Consent } from '@/server/writeback/approve';
import {
  approveChangeSet,
  type ChangeSetPreview,
  type ChangeSetResult,
  previewChangeSet,
} from '@/server/writeback/change-sets';
import { type FixCase, type FixRequest, openCase, scopeOf } from './fix-case';

export async function previewDecision(caller: Caller, request: FixRequest): Promise<ChangeSetPreview> {
  return previewChangeSet(caller, request.catalogId, changeSetOf(await openCase(caller, request)));
}

export async function approveDecision(
  caller: Caller,
  request: FixRequest & Consent,
): Promise<ChangeSetResult> {
  return approveChangeSet(caller, request.catalogId, changeSetOf(await openCase(caller, request)), request);
}

/** The audit entry is the override: there is no way to have one without its record. */
export async function overrideRefusal(
  caller: Caller,
  { reason, ...request }: FixRequest & { reason: string },
): Promise<void> {
  const fixCase = await openCase(caller, request);
  const refusal = requireRefusal(fixCase);
  if (fixCase.override) return;
  await changeCatalog(caller, request.catalogId, async () => ({
    action: 'overridden',
    summary: `Allowed a fix despite blind spots: ${titleOfReview(fixCase.review)}`,
    reason,
    receipt: { covers: scopeOf(fixCase.key, refusal), blindSpots: refusal.blindSpots },
  }));
}

function requireRefusal({ refusal }: FixCase): Refusal {
  if (refusal) return refusal;
  throw new LineamentError('conflict', 'Coverage no longer blocks this change.');
}

function changeSetOf(fixCase: FixCase): ChangeSet {
  const { decision, summary } = requireRefusal(fixCase);
  const { subject, assets } = fixCase.review;
  return {
    topic: `refusal ${fixCase.key}`,
    title: 'Publish the refusal as a Decision',
    reason: summary,
    steps: [addition(decision, placeName(subject, indexByUrn(assets)))],
  };
}

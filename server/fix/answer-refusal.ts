import { LineamentError } from '@/engine/errors';
import type { Refusal } from '@/engine/fix/refusal';
import { titleOf } from '@/engine/fix/wording';
import { addition, type Motion } from '@/engine/proposals/motion';
import { indexByUrn, placeName } from '@/engine/reports/place-name';
import { recordAudit } from '@/server/audit/record-audit';
import type { Caller } from '@/server/caller';
import { lockCatalog } from '@/server/catalogs/lock-catalog';
import { storable } from '@/server/db/storable';
import type { Consent } from '@/server/writeback/approve';
import {
  approveMotion,
  type MotionPreview,
  type MotionResult,
  previewMotion,
} from '@/server/writeback/motions';
import { type FixCase, type FixRequest, openCase, scopeOf } from './fix-case';

export async function previewDecision(caller: Caller, request: FixRequest): Promise<MotionPreview> {
  return previewMotion(caller, request.catalogId, motionOf(await openCase(caller, request)));
}

export async function approveDecision(caller: Caller, request: FixRequest & Consent): Promise<MotionResult> {
  return approveMotion(caller, request.catalogId, motionOf(await openCase(caller, request)), request);
}

/** The audit entry is the override: there is no way to have one without its record. */
export async function overrideRefusal(
  caller: Caller,
  { reason, ...request }: FixRequest & { reason: string },
): Promise<void> {
  const fixCase = await openCase(caller, request);
  const refusal = requireRefusal(fixCase);
  if (fixCase.override) return;
  await caller.db.$transaction(async (tx) => {
    await lockCatalog(tx, request.catalogId);
    const summary = storable(`Allowed a fix despite blind spots: ${titleOf(fixCase.review)}`);
    const receipt = { covers: scopeOf(fixCase.key, refusal), blindSpots: refusal.blindSpots };
    await recordAudit(tx, request.catalogId, caller.actor, [
      { action: 'overridden', summary, reason, receipt },
    ]);
  });
}

function requireRefusal({ refusal }: FixCase): Refusal {
  if (refusal) return refusal;
  throw new LineamentError('conflict', 'Coverage no longer blocks this change.');
}

function motionOf(fixCase: FixCase): Motion {
  const { decision, summary } = requireRefusal(fixCase);
  const { subject, assets } = fixCase.review;
  return {
    topic: `refusal ${fixCase.key}`,
    title: 'Publish the refusal as a Decision',
    reason: summary,
    steps: [addition(decision, placeName(subject, indexByUrn(assets)))],
  };
}

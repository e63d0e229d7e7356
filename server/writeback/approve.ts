import { isPresent, unique } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { LineamentError } from '@/engine/base/errors';
import { placeKey } from '@/engine/catalog/place';
import { describeSteps } from '@/engine/writeback/proposals/describe-steps';
import type { PreviewedStep } from '@/engine/writeback/proposals/preview';
import { objectionTo, receiptOf, tickedSteps } from '@/engine/writeback/proposals/ticked-steps';
import type { Caller } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { detailOf, dismissalOf } from '@/server/core/findings/stored-finding';
import type { Prisma } from '@/server/platform/db/generated/client';
import {
  type FullPreview,
  type ProposalPreview,
  type ProposalRequest,
  previewInFull,
  withoutChanges,
} from './preview-proposals';
import { type NewApproval, startApprovals } from './start-approval';

/** What the analyst saw and ticked. */
export interface Consent {
  basis: number;
  digests: string[];
  /** For the audit trail. Without one, the finding or the change set is the reason. */
  reason?: string | null;
}

export type ApprovalRequest = ProposalRequest & Consent;

const KEEPS_LABELS =
  'An approval does not remove a label of personal data. Declare the column not personal, with a reason.';

export type ApprovalResult = { id: string } & (
  | { outcome: 'approved' | 'already-approved'; approvalId: number }
  | { outcome: 'changed'; preview: ProposalPreview }
  | { outcome: 'refused'; reason: string }
);

type Start = Omit<NewApproval, 'catalogId' | 'actor'>;
type Decision = ApprovalResult | { id: string; start: Start };

const APPROVALS_PER_TRANSACTION = 20;

const FOR_DECIDING = {
  ...{ id: true, status: true, dismissal: true, detail: true },
  approvals: { orderBy: { id: 'asc' }, select: { id: true, fingerprint: true, status: true } },
} as const satisfies Prisma.FindingSelect;

/** Reads the catalog again, and queues each proposal that would still do exactly what its preview showed. */
export async function approve(
  caller: Caller,
  { catalogId, items }: { catalogId: string; items: ApprovalRequest[] },
): Promise<ApprovalResult[]> {
  if (items.some(({ labels }) => labels === 'unlabel')) throw new LineamentError('bad-input', KEEPS_LABELS);
  return approveAll(caller, catalogId, items);
}

/** The only way to take a label of personal data away: for one column with its copies, and for a stated reason. */
export async function approveRemoval(
  caller: Caller,
  catalogId: string,
  item: Consent & { id: string; group: string; reason: string },
): Promise<ApprovalResult | null> {
  return (await approveAll(caller, catalogId, [{ ...item, labels: 'unlabel' }]))[0] ?? null;
}

async function approveAll(
  caller: Caller,
  catalogId: string,
  items: ApprovalRequest[],
): Promise<ApprovalResult[]> {
  const previews = new Map((await previewInFull(caller, catalogId, items)).map((one) => [one.id, one]));
  const results: ApprovalResult[] = [];
  for (const slice of slicesOf(items)) {
    const decided = await caller.db.$transaction(async (tx) => {
      await lockCatalog(tx, catalogId);
      const findings = await tx.finding.findMany({
        where: { catalogId, id: { in: slice.map(({ id }) => id) } },
        select: FOR_DECIDING,
      });
      const decisions = slice.map((item) =>
        decide(
          item,
          findings.find(({ id }) => id === item.id),
          previews.get(item.id),
        ),
      );
      const started = decisions.flatMap((decision) => ('start' in decision ? decision.start : []));
      const ids = await startApprovals(tx, { catalogId, actor: caller.actor }, started);
      return decisions.map(
        (decision): ApprovalResult =>
          'start' in decision
            ? { id: decision.id, outcome: 'approved', approvalId: ids[started.indexOf(decision.start)] ?? 0 }
            : decision,
      );
    });
    results.push(...decided);
  }
  caller.wakeWriter(catalogId);
  return results;
}

/** A transaction takes a few, so that the embedded database serves others in between, and no finding twice. */
function slicesOf(items: readonly ApprovalRequest[]): ApprovalRequest[][] {
  const slices: ApprovalRequest[][] = [];
  for (const item of items) {
    const last = slices.at(-1);
    if (last && last.length < APPROVALS_PER_TRANSACTION && last.every(({ id }) => id !== item.id))
      last.push(item);
    else slices.push([item]);
  }
  return slices;
}

function decide(
  item: ApprovalRequest,
  finding: Prisma.FindingGetPayload<{ select: typeof FOR_DECIDING }> | undefined,
  preview: FullPreview | undefined,
): Decision {
  const { id, basis } = item;
  const digests = new Set(item.digests);
  const refuse = (why: string): ApprovalResult => ({ id, outcome: 'refused', reason: why });
  const fingerprint = digestOf(JSON.stringify([id, basis, [...digests].sort()]));
  const same = finding?.approvals.find((approval) => approval.fingerprint === fingerprint);
  if (same) return { id, outcome: 'already-approved', approvalId: same.id };
  if (!finding) return refuse('This catalog has no such finding.');
  if (finding.status === 'dismissed')
    return refuse(
      dismissalOf(finding)?.cause
        ? 'The policy sets this finding aside.'
        : 'This finding is dismissed. Reopen it first.',
    );
  if (!preview || finding.status === 'resolved') return refuse('This finding has been resolved.');
  if (finding.approvals.some(({ status }) => status === 'pending'))
    return refuse('Earlier changes for this finding are still being written.');

  const steps = tickedSteps(preview.steps, digests);
  if (!steps || basis !== (finding.approvals.at(-1)?.id ?? 0))
    return { id, outcome: 'changed', preview: withoutChanges(preview) };
  const objection = objectionTo(steps);
  if (objection) return refuse(objection);
  const effective = steps.filter(({ isAlreadySo }) => !isAlreadySo);
  const fixes = effective.filter(({ role }) => role === 'fix');
  // The summary speaks of what is ticked at first, in every group.
  const isAsProposed =
    !item.group &&
    preview.steps.every((step) => step.isTicked === digests.has(step.digest)) &&
    effective.length === steps.length;
  const start: Start = {
    fingerprint,
    findingId: id,
    kind: 'approval',
    // One group's labels go with an exception, which would silence the detector whatever they did.
    fix: fixes.length > 0 && !item.group ? preview.fix : 'record',
    title: isAsProposed ? preview.summary : describeSteps(effective),
    places: placesFixed(fixes, new Set(detailOf(finding).finding.affected.map(placeKey))),
    reason: item.reason || preview.title,
    changes: steps.flatMap(({ changes }) => changes),
    receipt: receiptOf(steps),
  };
  return { id, start };
}

/** None where the fix is made elsewhere than the affected places. Only the finding's end verifies that. */
function placesFixed(fixes: PreviewedStep[], affected: ReadonlySet<string>): string[] {
  const places = unique(fixes.map(({ place }) => place).filter(isPresent));
  return places.every((place) => affected.has(place)) ? places : [];
}

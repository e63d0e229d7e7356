import { listOf } from '@/engine/base/prose';
import { type Severity, weightOf } from '@/engine/base/severity';
import { undated } from '@/engine/catalog/date-shards';

export const STATUSES = ['open', 'regressed', 'dismissed', 'resolved'] as const;

export type Status = (typeof STATUSES)[number];

/** How bad a finding was at some moment. */
export interface Seriousness {
  severity: Severity;
  extent: readonly string[];
}

export interface TrackedFinding extends Seriousness {
  status: Status;
  /** Whether it is part of the backlog that the analyst accepted. */
  accepted: boolean;
  /** A dismissal that has not expired, with what the analyst saw when making it. */
  dismissal: (Seriousness & { cause?: string }) | null;
}

export type ScanEvent = 'opened' | 'worsened' | 'regressed' | 'resolved' | 'dismissed' | 'reopened';

export interface Transition {
  status: Status;
  accepted: boolean;
  event: ScanEvent | null;
  note: string | null;
  /** Dismissed because the policy sets it aside, and only for as long as it does. */
  isByPolicy?: boolean;
}

/** Says how a finding has got worse, or null if it has not. */
export function worsening(before: Seriousness, now: Seriousness): string | null {
  // A decision may name one date shard, where the finding names them all.
  const known = new Set(
    before.extent.flatMap((name) => [name, undated(name)]).map((name) => name.toLowerCase()),
  );
  const gained = now.extent.filter((name) => !known.has(name.toLowerCase()));
  if (weightOf(now.severity) > weightOf(before.severity))
    return `Rose from ${before.severity} to ${now.severity}.`;
  return gained.length > 0 ? `Gained ${listOf(gained, 8)}.` : null;
}

/** What becomes of a finding that a scan reports. A person's own dismissal outlasts the policy's. */
export function whenFound(
  tracked: TrackedFinding | undefined,
  found: Seriousness,
  setAside: { reason: string } | null = null,
): Transition {
  const wasByPolicy = tracked?.dismissal?.cause !== undefined;
  const own = byItsOwnHistory(tracked && wasByPolicy ? { ...tracked, dismissal: null } : tracked, found);
  if (own.status === 'dismissed') return own;
  if (setAside) {
    const event = wasByPolicy ? null : 'dismissed';
    return { status: 'dismissed', accepted: false, event, note: setAside.reason, isByPolicy: true };
  }
  return wasByPolicy && !own.event
    ? { ...own, event: 'reopened', note: 'The policy no longer sets it aside.' }
    : own;
}

function byItsOwnHistory(tracked: TrackedFinding | undefined, found: Seriousness): Transition {
  const fresh = { accepted: false, note: null };
  if (!tracked) return { ...fresh, status: 'open', event: 'opened' };

  const note = worsening(tracked.dismissal ?? tracked, found);
  if (tracked.dismissal && !note) return { ...fresh, status: 'dismissed', event: null };
  if (tracked.status === 'resolved') return { ...fresh, status: 'regressed', event: 'regressed', note };
  const status = tracked.status === 'dismissed' ? 'open' : tracked.status;
  if (note) return { ...fresh, status, event: 'worsened', note };
  return { ...fresh, status, accepted: tracked.accepted, event: null };
}

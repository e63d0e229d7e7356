import { unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { type Severity, weightOf } from '@/engine/base/severity';
import { undated } from '@/engine/catalog/date-shards';

export const STATUSES = ['open', 'regressed', 'dismissed', 'resolved'] as const;

export type Status = (typeof STATUSES)[number];

/** How bad a finding was at some moment. */
export interface Seriousness {
  severity: Severity;
  extent: string[];
}

export interface Standing {
  status: Status;
  /** Whether it is part of the backlog that the analyst accepted. */
  accepted: boolean;
}

/** Where a finding that the policy sets aside will return to. */
export interface HiddenStanding extends Standing {
  /** What happened while it was hidden, which is news when it returns. */
  unannounced?: 'opened' | 'regressed';
}

export interface TrackedFinding extends Seriousness, Standing {
  /** A dismissal that has not expired, with what the analyst saw when making it, and where the finding stood. */
  dismissal: (Seriousness & { cause?: string; before?: HiddenStanding }) | null;
  /** How bad it is known to be, where the policy has since hidden some of that. Getting it back is not getting worse. */
  known: Seriousness | null;
  /** Whether it was in the backlog when it last resolved. */
  wasAccepted: boolean;
}

/** What else has happened since the finding was last scanned. */
export interface Circumstances {
  setAside?: { reason: string } | null;
  isPolicyNew?: boolean;
  isFixUndone?: boolean;
}

export type ScanEvent = 'opened' | 'worsened' | 'regressed' | 'resolved' | 'dismissed' | 'reopened';

interface Move extends Standing {
  event: ScanEvent | null;
  note: string | null;
}

export interface Transition extends Move, Pick<TrackedFinding, 'known'> {
  /** Set while it is dismissed only because the policy sets it aside: where it will return to. */
  returnsTo?: HiddenStanding;
}

const OPEN: Standing = { status: 'open', accepted: false };
const DISMISSED: Move = { status: 'dismissed', accepted: false, event: null, note: null };

export function needsAttention({ status, accepted }: Standing): boolean {
  return (status === 'open' || status === 'regressed') && !accepted;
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
  stored: TrackedFinding | undefined,
  found: Seriousness,
  { setAside, isPolicyNew = false, isFixUndone = false }: Circumstances = {},
): Transition {
  const wasSetAside = stored?.status === 'dismissed' && stored.dismissal?.cause !== undefined;
  const held = wasSetAside ? stored.dismissal?.before?.unannounced : undefined;
  const tracked = stored && withoutPolicyDismissal(stored);
  const own = byItsOwnHistory(tracked, found, isFixUndone);
  const unannounced = own.event === 'opened' || own.event === 'regressed' ? own.event : held;
  const unresolved = tracked?.status === 'resolved' ? undefined : tracked;
  if (setAside) {
    // It is seen with nothing hidden now, so whether it has got worse is judged when it returns.
    const known = unresolved ? (unresolved.known ?? seriousnessOf(unresolved)) : null;
    if (tracked?.dismissal) return { ...DISMISSED, known };
    const { status, accepted } = unresolved ?? own;
    const event = wasSetAside ? null : 'dismissed';
    const returnsTo = { status, accepted, ...(unannounced && { unannounced }) };
    return { ...DISMISSED, event, note: setAside.reason, known, returnsTo };
  }
  const known = unresolved ? stillKnown(unresolved, found, isPolicyNew || wasSetAside) : null;
  return wasSetAside && (held || !own.event)
    ? { ...own, known, event: held ?? 'reopened', note: 'The policy no longer sets it aside.' }
    : { ...own, known };
}

/** Whether it is in the backlog, or would be if the policy did not set it aside. */
export function isAccepted(tracked: TrackedFinding): boolean {
  return withoutPolicyDismissal(tracked).accepted;
}

const seriousnessOf = ({ severity, extent }: Seriousness): Seriousness => ({ severity, extent });

function withoutPolicyDismissal(tracked: TrackedFinding): TrackedFinding {
  const { status, dismissal } = tracked;
  if (dismissal?.cause === undefined) return tracked;
  return { ...tracked, ...(status === 'dismissed' && (dismissal.before ?? OPEN)), dismissal: null };
}

function byItsOwnHistory(
  tracked: TrackedFinding | undefined,
  found: Seriousness,
  isFixUndone: boolean,
): Move {
  if (!tracked) return { ...OPEN, event: 'opened', note: null };

  const note = worsening(tracked.dismissal ?? tracked.known ?? tracked, found);
  if (tracked.dismissal && !note) return DISMISSED;
  if (isFixUndone && (note || tracked.status === 'resolved')) {
    const accepted = tracked.wasAccepted && !note;
    return { status: 'open', accepted, event: 'reopened', note: 'Its fix was undone.' };
  }
  if (tracked.status === 'resolved')
    return { status: 'regressed', accepted: false, event: 'regressed', note };
  const status = tracked.status === 'dismissed' ? 'open' : tracked.status;
  if (note) return { status, accepted: false, event: 'worsened', note };
  return { status, accepted: tracked.accepted, event: null, note };
}

/** What goes away under an unchanged policy was fixed, and is forgotten. The rest is only hidden. */
function stillKnown(tracked: TrackedFinding, found: Seriousness, isByPolicy: boolean): Seriousness | null {
  const before = tracked.known ?? tracked;
  const accountedFor = new Set(isByPolicy ? found.extent : [...found.extent, ...tracked.extent]);
  const hidden = before.extent.filter((name) => !accountedFor.has(name));
  const hasEased = !isByPolicy && weightOf(found.severity) < weightOf(tracked.severity);
  const isRatedLower = !hasEased && weightOf(found.severity) < weightOf(before.severity);
  if (hidden.length === 0 && !isRatedLower) return null;
  return {
    severity: isRatedLower ? before.severity : found.severity,
    extent: unique([...found.extent, ...hidden]),
  };
}

import { isAtLeast, type Severity } from '@/engine/base/severity';

/** Counts the times that detectors have been taught to rate the same facts differently. A decision without one is on 1. */
export const SCALE = 2;

/** The detectors that rate differently than on the scale before. */
const RERATED = new Set(['pii-regression', 'privacy-convergence', 'join-risk']);

/**
 * Migrates a decision to today's scale. It happens in a scan, since only a scan knows the new rating.
 * A new rating is no rise, so a rise is measured from the finding's first severity on this scale.
 */
export function rescaled<Seen extends { severity: Severity }>(
  seen: Seen,
  detector: string,
  first: Severity,
): Seen {
  return RERATED.has(detector) && isAtLeast(first, seen.severity) ? { ...seen, severity: first } : seen;
}

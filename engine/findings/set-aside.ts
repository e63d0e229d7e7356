import type { Severity } from '@/engine/base/severity';
import { assetOf } from '@/engine/catalog/place';
import { isInForce, type PolicyDismissal } from '@/engine/policy/exception-policy';
import type { Ruling } from '@/engine/policy/exceptions';
import { assetsNamedBy, type Finding } from './finding';
import { worsening } from './lifecycle';
import { rescaled, SCALE } from './scale';

export const SET_ASIDE_CAUSES = ['exception', 'scope', 'dismissal', 'settings'] as const;

/** Why the policy keeps a finding out of the results and their gates. */
export interface SetAside {
  cause: (typeof SET_ASIDE_CAUSES)[number];
  reason: string;
  by: string | null;
}

/** For a finding that appears only when exceptions and scope are lifted. */
export function whyHidden(finding: Finding, suppressing: readonly Ruling[]): SetAside {
  const named = new Set(assetsNamedBy(finding));
  const ruling = suppressing.find(({ at }) => named.has(assetOf(at).urn));
  return ruling
    ? { cause: 'exception', reason: ruling.exception.reason, by: ruling.exception.by ?? null }
    : { cause: 'scope', reason: "It is outside the policy's scope.", by: null };
}

interface Dismisser {
  dismissalOf(finding: Finding): SetAside | null;
  /** Grows by a sentence for each dismissal that held only because its severity is on an earlier scale. */
  doubts: readonly string[];
}

/** A dismissal holds for any of a finding's ids, until it expires or the finding gets worse. */
export function createDismisser(
  dismissals: readonly PolicyDismissal[],
  now: number,
  firstSeverities?: ReadonlyMap<string, Severity>,
): Dismisser {
  const byId = new Map(dismissals.filter((one) => isInForce(one, now)).map((one) => [one.id, one]));
  const doubts: string[] = [];
  const dismissalOf = (finding: Finding): SetAside | null => {
    const ids = [finding.id, ...finding.aliasIds];
    const first = ids.map((id) => firstSeverities?.get(id)).find(Boolean);
    for (const dismissal of ids.flatMap((id) => byId.get(id) ?? [])) {
      const {
        id,
        severity = finding.severity,
        extent = finding.extent,
        scale,
        reason,
        by = null,
      } = dismissal;
      const stated = { severity, extent };
      const seen = scale === SCALE ? stated : rescaled(stated, finding.detector, first ?? finding.severity);
      if (worsening(seen, finding)) continue;
      if (!first && seen.severity !== severity)
        doubts.push(
          `The dismissal of ${id} says ${severity} on an earlier scale, and the finding is now ${finding.severity}. It holds until the finding gains a column. Give it \`severity: ${finding.severity}\` and \`scale: ${SCALE}\`, so that a rise ends it too.`,
        );
      return { cause: 'dismissal', reason, by };
    }
    return null;
  };
  return { dismissalOf, doubts };
}

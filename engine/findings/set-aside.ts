import { assetOf } from '@/engine/catalog/place';
import { isInForce, type PolicyDismissal } from '@/engine/policy/exception-policy';
import type { Ruling } from '@/engine/policy/exceptions';
import { assetsNamedBy, type Finding } from './finding';
import { worsening } from './lifecycle';

/** Why the policy keeps a finding out of the results and their gates. */
export interface SetAside {
  cause: 'exception' | 'scope' | 'dismissal';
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

/** A dismissal holds for any of a finding's ids, until it expires or the finding gets worse. */
export function createDismisser(
  dismissals: readonly PolicyDismissal[],
  now: number,
): (finding: Finding) => SetAside | null {
  const byId = new Map(dismissals.filter((one) => isInForce(one, now)).map((one) => [one.id, one]));
  return (finding) => {
    const dismissal = [finding.id, ...finding.aliasIds].map((id) => byId.get(id)).find(Boolean);
    if (!dismissal) return null;
    const { severity = finding.severity, extent = finding.extent, reason, by = null } = dismissal;
    return worsening({ severity, extent }, finding) ? null : { cause: 'dismissal', reason, by };
  };
}

import { DETECTORS } from '@/engine/detectors';
import { worsening } from '@/engine/findings/lifecycle';
import { type ScanResult, scan } from '@/engine/findings/scan';
import type { Policy } from '@/engine/policy/policy';
import type { Pairing } from './builds';

/** The changes say more of a drift than its detector can, and no pull request makes time pass. */
const LEFT_OUT = new Set(['schema-drift', 'freshness-violation']);

/** A scan of the head, with only the findings that the base lacks or has in a milder form. */
export function scanForNewFindings({ base, head }: Pairing, policy: Policy, now: number): ScanResult {
  const detectors = DETECTORS.filter(({ name }) => !LEFT_OUT.has(name));
  const before = scan({ catalog: base.whole, policy, detectors, now });
  const after = scan({ catalog: head.whole, baseline: base.whole, policy, detectors, now });
  const known = new Map(
    before.findings.flatMap((finding) => [finding.id, ...finding.aliasIds].map((id) => [id, finding])),
  );
  const findings = after.findings.filter((finding) => {
    const earlier = [finding.id, ...finding.aliasIds].map((id) => known.get(id)).find(Boolean);
    return !earlier || worsening(earlier, finding) !== null;
  });
  return { ...after, findings };
}

import { DETECTORS } from '@/engine/detectors';
import type { Draft } from '@/engine/findings/detector';
import type { Finding } from '@/engine/findings/finding';
import type { SetAside } from '@/engine/findings/set-aside';
import type { Policy } from '@/engine/policy/policy';
import { type ScanInput, scan } from './scan';

/** A policy that is no longer in force, with the findings that it was the last to report. */
export interface FormerPolicy {
  /** The first scan that ran under it. */
  scanId: number;
  policy: Policy;
  findings: Pick<Finding, 'id' | 'detector'>[];
}

export interface Unfixed {
  finding: Finding;
  fix: Draft['fix'];
  setAside: SetAside;
  scanId: number;
}

const LOOSENED: SetAside = {
  cause: 'settings',
  reason: 'It was not fixed, but the settings have changed so that it is no longer reported.',
  by: null,
};

/** A loosened rule is no fix. A finding that has vanished is looked for again under the policy that reported it. */
export function findUnfixed(
  input: ScanInput,
  formerPolicies: readonly FormerPolicy[],
  vanishedIds: ReadonlySet<string>,
): Unfixed[] {
  const unfixed = new Map<string, Unfixed>();
  for (const { scanId, policy, findings: earlier } of formerPolicies) {
    const vanished = earlier.filter(({ id }) => vanishedIds.has(id));
    if (vanished.length === 0) continue;
    const ids = new Set(vanished.map(({ id }) => id));
    const detectors = DETECTORS.filter(({ name }) => vanished.some(({ detector }) => detector === name));
    const { findings, setAside, fixes } = scan({ ...input, policy, detectors });
    for (const finding of [...findings, ...setAside.map((one) => one.finding)])
      if ([finding.id, ...finding.aliasIds].some((id) => ids.has(id)))
        unfixed.set(finding.id, { finding, fix: fixes.get(finding.id), setAside: LOOSENED, scanId });
  }
  return [...unfixed.values()];
}

import { lineageDepthOf } from '@/engine/catalog/graph/lineage-coverage';
import type { Catalog } from '@/engine/catalog/types';
import type { Draft } from '@/engine/findings/detector';
import type { Finding, NotChecked } from '@/engine/findings/finding';
import { withPredecessors } from '@/engine/findings/predecessors';
import type { SetAside } from '@/engine/findings/set-aside';
import type { RuleStatus } from '@/engine/policy/rule-state';
import type { Carrier } from '@/engine/scan/carrier';
import { findUnfixed } from '@/engine/scan/former-policies';
import { type ScanInput, scan } from '@/engine/scan/scan';
import type { ScanOrder } from './scan-protocol';

export interface Found {
  finding: Finding;
  fix: Draft['fix'];
  setAside: SetAside | null;
  /** The scan whose policy reports it, where today's does not. */
  scanId: number | null;
}

interface Detection {
  found: Found[];
  recheckedIds: string[];
  notChecked: NotChecked[];
  rules: RuleStatus[];
}

/** Runs the detectors, and sets what they find against the console's unresolved findings. */
export function detect(
  catalog: Catalog,
  baseline: Catalog | null,
  { policy, formerPolicies, earlier, measurements }: ScanOrder,
  carrier: Carrier,
): Detection {
  const input: ScanInput = {
    ...{ catalog, policy, baseline, measurements, earlier },
    strandedIds: earlier
      .filter(({ asset }) => catalog.byUrn.get(asset)?.presence !== 'live')
      .map(({ id }) => id),
    firstSeverities: new Map(
      earlier.flatMap(({ id, firstSeverity }) => (firstSeverity ? [[id, firstSeverity]] : [])),
    ),
  };
  const { findings, setAside, fixes, notChecked, rules, wasChecked } = scan({ ...input, carrier });
  const hasLostLineage = (urn: string): boolean => {
    const asset = catalog.byUrn.get(urn);
    return asset?.presence === 'live' && lineageDepthOf(catalog, asset) === 'table';
  };
  const reasons = new Map(setAside.map(({ finding, ...why }) => [finding.id, why]));
  const reported = withPredecessors([...findings, ...setAside.map(({ finding }) => finding)], earlier);
  const reportedIds = new Set(reported.flatMap(({ id, aliasIds }) => [id, ...aliasIds]));
  const recheckedIds = earlier
    .filter(
      ({ detector, subjects, traced }) =>
        subjects.every((urn) => wasChecked(detector, urn)) && !traced.some(hasLostLineage),
    )
    .map(({ id }) => id);
  // Rechecked or not, since a new policy can stop the check itself, as when a model's label is removed.
  const vanishedIds = new Set(earlier.map(({ id }) => id).filter((id) => !reportedIds.has(id)));
  const found = [
    ...reported.map((finding) => ({
      finding,
      fix: fixes.get(finding.id),
      setAside: reasons.get(finding.id) ?? null,
      scanId: null,
    })),
    ...findUnfixed(input, formerPolicies, vanishedIds).filter(({ finding }) => !reportedIds.has(finding.id)),
  ];
  return { found, recheckedIds, notChecked, rules };
}

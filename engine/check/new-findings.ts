import { unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { counterpartIn } from '@/engine/change/counterpart';
import { readingsOf } from '@/engine/change/impact/readings';
import { DETECTORS } from '@/engine/detectors';
import { assetsNamedBy, type Finding } from '@/engine/findings/finding';
import { worsening } from '@/engine/findings/lifecycle';
import type { Policy } from '@/engine/policy/policy';
import type { RuleStatus } from '@/engine/policy/rule-state';
import { type ScanResult, scan, severitiesOf } from '@/engine/scan/scan';
import type { Pairing } from './builds';
import type { CheckedRule } from './check-report';

/** The changes say more of a drift than its detector can, and no pull request makes time pass. */
const LEFT_OUT = new Set(['schema-drift', 'freshness-violation']);

export interface NewFindings extends Pick<ScanResult, 'findings' | 'notChecked'> {
  rules: CheckedRule[];
  /** The assets of the head that are new to a rule's doubts. */
  newlyUnclear: Asset[];
  /** The milder form that a finding has in the base. */
  earlierOf(finding: Finding): Finding | undefined;
}

/** A scan of the head, with only the findings that the base lacks or has in a milder form. */
export function scanForNewFindings(pairing: Pairing, policy: Policy, now: number): NewFindings {
  const { base, head } = pairing;
  const detectors = DETECTORS.filter(({ name }) => !LEFT_OUT.has(name));
  const before = scan({ catalog: base.stored, policy, detectors, now });
  const after = scan({
    catalog: head.stored,
    baseline: base.stored,
    policy,
    detectors,
    now,
    firstSeverities: severitiesOf(before),
  });
  const known = new Map(
    before.findings.flatMap((finding) => [finding.id, ...finding.aliasIds].map((id) => [id, finding])),
  );
  const earlierOf = ({ id, aliasIds }: Finding): Finding | undefined =>
    [id, ...aliasIds].map((one) => known.get(one)).find(Boolean);
  const fresh = after.findings.filter((finding) => {
    const earlier = earlierOf(finding);
    return (!earlier || worsening(earlier, finding) !== null) && !isOfProjectContract(finding, head.stored);
  });

  const doubtful = new Set(fresh.filter((finding) => mayHaveBeenHidden(finding, pairing)));
  const doubt = {
    detector: 'changes',
    reason: `${count(doubtful.size, 'finding lies', 'findings lie')} where the base has no compiled SQL or no schema, and may not be new. Run \`dbt docs generate\` on the base.`,
    assets: unique([...doubtful].map(({ asset }) => asset)),
  };
  const unclear = after.rules.map((rule, at) => newlyUnclear(rule, before.rules[at], head.stored));
  return {
    earlierOf,
    newlyUnclear: unique(unclear.flat()),
    rules: after.rules.map((rule, at) => ({
      ...rule,
      before: before.rules[at]?.state ?? rule.state,
      hasNewDoubt: Boolean(unclear[at]?.length),
    })),
    findings: fresh.filter((finding) => !doubtful.has(finding)),
    notChecked: doubtful.size > 0 ? [...after.notChecked, doubt] : after.notChecked,
  };
}

/** A rule that could not be told before can still gain a place where it may be broken. */
function newlyUnclear(after: RuleStatus, before: RuleStatus | undefined, { byUrn }: Catalog): Asset[] {
  return (['mayBreakAt', 'unclearAt'] as const).flatMap((key) => {
    const known = new Set(before?.[key].map((urn) => byUrn.get(urn)));
    return after[key].flatMap((urn) => byUrn.get(urn) ?? []).filter((asset) => !known.has(asset));
  });
}

/** The changes judge a dbt model's own contract by its SQL, where the detector has only an older catalog.json. */
function isOfProjectContract({ detector, asset: urn }: Finding, { byUrn, contracts }: Catalog): boolean {
  const asset = byUrn.get(urn);
  if (detector !== 'contract-violation' || !asset?.hasSelectedColumns) return false;
  return contracts.get(asset)?.every(({ origin }) => origin === 'project' || origin === 'dbt') ?? false;
}

/** Thinner artifacts hide a finding that was there all along, unless it needs a table that is new. */
function mayHaveBeenHidden(finding: Finding, { base, head }: Pairing): boolean {
  const pairs = assetsNamedBy(finding)
    .flatMap((urn) => head.stored.byUrn.get(urn) ?? [])
    .map((asset) => ({ asset, former: counterpartIn(base.stored, asset) }));
  const isBetterKnown = (asset: Asset, former: Asset): boolean =>
    (readingsOf(base.stored).isUncompiled(former) && !readingsOf(head.stored).isUncompiled(asset)) ||
    (Boolean(former.customProperties.read_from) && !former.hasSchema && asset.hasSchema);
  return (
    pairs.every(({ former }) => former) &&
    pairs.some(({ asset, former }) => former && isBetterKnown(asset, former))
  );
}

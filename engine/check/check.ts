import { unique, uniqueBy } from '@/engine/base/collections';
import { placeKey } from '@/engine/catalog/place';
import { assetsOfGaps, summarizeAssets, whomToTell } from '@/engine/change/assess';
import { acceptanceOf, coverageOf } from '@/engine/change/coverage';
import type { Locator } from '@/engine/change/locator';
import { EFFECTS, type Verdict } from '@/engine/change/review';
import { assetsNamedBy } from '@/engine/findings/finding';
import { createShortener } from '@/engine/findings/shorten-findings';
import type { Policy } from '@/engine/policy/policy';
import { type Build, Pairing } from './builds';
import type { CheckedChange, CheckReport } from './check-report';
import { summarizeCheck } from './describe-change';
import { findExposed } from './exposed';
import { findFaults } from './faults/find-faults';
import { findChanges } from './find-changes';
import { judgeChange, judgeFault } from './judge-change';
import { locateFinding } from './locate-finding';
import { damageOfSides } from './lost-lineage';
import { scanForNewFindings } from './new-findings';
import { locateUpstreamCause, markRuleChanges, verdictOnRules } from './rule-changes';
import { traceChanges } from './trace-changes';
import { findUncompared } from './uncompared';

export interface CheckInput {
  base: Build;
  head: Build;
  policy: Policy;
  now: number;
  /** Changed logic counts as a break. */
  isStrict: boolean;
  locator: Locator;
}

const VERDICTS: readonly Verdict[] = ['breaking', 'cannot-tell'];

/** What a pull request changes, what that breaks, and which findings it introduces. */
export function checkBuilds(input: CheckInput): CheckReport {
  const { base, head, policy, now } = input;
  const pairing = new Pairing(base, head);
  const traced = traceChanges(
    pairing,
    findChanges(pairing),
    (asset, lacksSql) => acceptanceOf(policy, asset, now, lacksSql ? 'missing-sql' : undefined) !== undefined,
  );
  const scanned = scanForNewFindings(pairing, policy, now);
  const changes = [
    ...traced.map((change) => judgeChange(change, pairing, input)),
    ...findFaults(pairing, traced).map((fault) => judgeFault(fault, pairing, input)),
  ];
  const counts = ({ status }: CheckedChange): boolean =>
    status === 'safe' || VERDICTS.includes(status as Verdict);

  const worstFirst = changes
    .filter(counts)
    .flatMap((change) => change.affected)
    .sort(
      (a, b) => EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect) || Number(b.direct) - Number(a.direct),
    );
  const affected = uniqueBy(worstFirst, (place) => place.site?.id ?? placeKey(place));
  const impacts = traced.flatMap(({ impact }, at) =>
    impact && counts(changes[at] as CheckedChange) ? impact : [],
  );

  const coverage = coverageOf(base.whole, policy, impacts, now, damageOfSides(pairing));
  const isDamaged = coverage.blindSpots.some(({ kind }) => kind === 'malformed-record');
  const statuses = [...changes.map(({ status }) => status), isDamaged ? 'cannot-tell' : 'safe'];

  const findings = scanned.findings
    .map((finding) => ({
      ...finding,
      location:
        locateUpstreamCause(finding, changes, head.whole) ??
        locateFinding(finding, scanned.earlierOf(finding), head.whole, input.locator),
    }))
    .map(createShortener());

  const exposed = findExposed(pairing, policy);
  const uncompared = findUncompared(pairing);
  const named = changes.flatMap((change) => [
    change,
    ...change.fixed,
    ...change.affected.flatMap(({ path }) => path),
  ]);
  const urns = [
    ...named.map(({ asset }) => asset),
    ...assetsOfGaps(coverage),
    ...exposed.flatMap(({ asset, from }) => (from ? [asset, from.asset] : asset)),
    ...findings.flatMap(assetsNamedBy),
    ...scanned.notChecked.flatMap(({ assets }) => assets),
  ];
  const worstOf = (all: readonly string[]): Verdict => VERDICTS.find((one) => all.includes(one)) ?? 'safe';
  const verdicts = { readers: worstOf(statuses), rules: verdictOnRules(scanned) };
  const marked = markRuleChanges(changes, scanned, pairing, policy);
  return {
    verdict: worstOf(Object.values(verdicts)),
    verdicts,
    summary: summarizeCheck(
      { changes: marked, findings, coverage, exposed },
      unique(uncompared.flatMap(({ assets }) => assets)).length,
    ),
    affected,
    coverage,
    changes: marked,
    findings,
    exposed,
    rules: scanned.rules,
    notChecked: [...scanned.notChecked, ...uncompared],
    whomToTell: whomToTell(affected),
    assets: uniqueBy(
      [...summarizeAssets(base.whole, urns), ...summarizeAssets(head.whole, urns)],
      ({ urn }) => urn,
    ),
  };
}

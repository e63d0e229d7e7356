import { compareText, memoize } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import { dateShardsOf } from '@/engine/catalog/date-shards';
import { placeOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { DETECTORS } from '@/engine/detectors';
import { carryNothing } from '@/engine/findings/carry';
import type { Detector, Draft } from '@/engine/findings/detector';
import { Explained, type ExplainedChange } from '@/engine/findings/explained';
import type { Finding, NotChecked } from '@/engine/findings/finding';
import { createRanker } from '@/engine/findings/rank';
import { createDismisser, type SetAside, whyHidden } from '@/engine/findings/set-aside';
import { describeSubject } from '@/engine/policy/edit-exceptions';
import { Exceptions } from '@/engine/policy/exceptions';
import type { Policy } from '@/engine/policy/policy';
import { resolveExceptions } from '@/engine/policy/resolve-exceptions';
import type { RuleStatus } from '@/engine/policy/rule-state';
import { outOfScope } from '@/engine/policy/scope';
import { correctedColumn } from '@/engine/privacy/claims';
import { createMeasuredJudge, type TableMeasurement } from '@/engine/risk/warehouse/measured-drafts';
import type { Carrier } from './carrier';
import { type DetectorRun, runDetector } from './run-detector';
import { sourceGaps } from './source-gaps';

export interface ScanInput {
  catalog: Catalog;
  policy: Policy;
  baseline?: Catalog | null;
  /** Findings of earlier scans that have not resolved. */
  earlier?: readonly Pick<Finding, 'detector' | 'asset' | 'columns' | 'memory'>[];
  /** The ids under which the console holds findings about assets that are gone. */
  strandedIds?: readonly string[];
  /** By id, how severe findings were when they were first rated on today's scale. See `rescaled`. */
  firstSeverities?: ReadonlyMap<string, Severity>;
  /** The time to scan as of. Without it, data is judged when the catalog was taken, and expiries by the clock. */
  now?: number;
  /** Counts from a warehouse, which raise or lower the findings that they settle. */
  measurements?: readonly TableMeasurement[];
  detectors?: readonly Detector[];
  /** For a scan that another may follow. It must have been made for this catalog, policy and baseline. */
  carrier?: Carrier;
}

export interface ScanResult {
  /** Most urgent first. */
  findings: Finding[];
  /** What the detectors found and the policy keeps out of `findings`. */
  setAside: (SetAside & { finding: Finding })[];
  notChecked: NotChecked[];
  rules: RuleStatus[];
  /** Whether a detector really ran over an asset, so that its silence there means something. */
  wasChecked(detector: string, urn: string): boolean;
  /** By the finding's id. */
  fixes: ReadonlyMap<string, Draft['fix']>;
}

/** Stands for a detector in `notChecked`, where the cause lies in the policy. */
export const POLICY = 'policy';

export function scan(input: ScanInput): ScanResult {
  const { catalog, policy, baseline = null, earlier = [], detectors = DETECTORS, carrier } = input;
  const today = input.now ?? Date.now();
  const rank = createRanker(catalog, policy, carrier?.forRun('rank', null) ?? carryNothing);
  const { dismissalOf, doubts } = createDismisser(policy.dismissals, today, input.firstSeverities);
  const decidedIds = new Set([...policy.dismissals.map(({ id }) => id), ...(input.strandedIds ?? [])]);
  const excluded = outOfScope(catalog, policy.scope);
  const { rulings, problems } = resolveExceptions(catalog, policy.exceptions, DETECTORS, today);

  const measured = createMeasuredJudge(catalog, input.measurements ?? [], policy, today);

  const findings: Finding[] = [];
  const setAside: ScanResult['setAside'] = [];
  const notChecked: NotChecked[] = [];
  const rules: RuleStatus[] = [];
  const fixes = new Map<string, Draft['fix']>();
  const skipped = new Map<string, Set<Asset>>();
  const explained = new Explained();
  const earlierOf = memoize((name: string) => earlier.filter(({ detector }) => detector === name));
  const finish = ({ draft, finding }: DetectorRun['proven'][number]): Finding => {
    fixes.set(finding.id, draft.fix);
    return { ...finding, rank: rank(draft) };
  };

  for (const detector of detectors) {
    const exceptions = new Exceptions(
      rulings.filter(({ exception }) => exception.detector === detector.name),
    );
    const context = {
      ...{ catalog, policy, baseline, today },
      now: input.now ?? catalog.takenAt,
      earlier: earlierOf(detector.name),
      earlierOf,
      isExplained: (change: ExplainedChange) => explained.has(change),
      isAsInBaseline: carrier?.isAsInBaseline ?? (() => false),
    };
    const runAs = (name: string, exceptions: Exceptions, excluded: ReadonlySet<Asset>): DetectorRun => {
      const carry = carrier?.forRun(name, settingOf(exceptions, excluded)) ?? carryNothing;
      return runDetector(detector, { ...context, exceptions, carry }, { excluded, measured, decidedIds });
    };
    const run = runAs(detector.name, exceptions, excluded);
    for (const finding of run.proven.map(finish)) {
      const dismissal = dismissalOf(finding);
      if (dismissal) setAside.push({ ...dismissal, finding });
      else findings.push(finding);
    }

    // A second run with nothing hidden shows what was, so that a hidden finding is never taken for a fixed one.
    const hidesSome = excluded.size > 0 || exceptions.suppressing.length > 0;
    const whole = hidesSome
      ? runAs(`${detector.name}, hiding nothing`, new Exceptions(exceptions.forced), new Set())
      : run;
    for (const finding of whole.proven.filter(({ finding: { id } }) => !fixes.has(id)).map(finish))
      setAside.push({ ...whyHidden(finding, exceptions.suppressing), finding });

    rules.push(...run.rules);
    for (const { draft } of run.proven) explained.add(draft.explains);
    for (const { reason, assets } of run.gaps)
      notChecked.push({ detector: detector.name, reason, assets: assets.map(({ urn }) => urn) });
    skipped.set(detector.name, new Set(whole.gaps.flatMap((gap) => (gap.skipped ? gap.assets : []))));
  }

  return {
    findings: findings.sort((a, b) => b.rank.score - a.rank.score || compareText(a.id, b.id)),
    setAside,
    notChecked: [
      ...sourceGaps(catalog, baseline),
      ...notChecked,
      ...scopeGaps(excluded),
      ...[...unappliedClasses(catalog, policy), ...problems, ...doubts].map((reason) => ({
        detector: POLICY,
        reason,
        assets: [],
      })),
    ],
    rules,
    fixes,
    wasChecked(detector, urn) {
      // The newest date shard answers for one that has expired.
      const held = catalog.byUrn.get(urn);
      const asset = held && held.presence !== 'absent' ? held : dateShardsOf(catalog).ofUrn(urn)?.at(-1);
      return (
        asset !== undefined && asset.presence !== 'absent' && skipped.get(detector)?.has(asset) === false
      );
    },
  };
}

/** What `exceptions` and `canJudge` answer by. The same policy can rule otherwise, once a day ends or a name is shared. */
function settingOf({ forced, suppressing }: Exceptions, excluded: ReadonlySet<Asset>): unknown {
  return {
    rulings: [...forced, ...suppressing].map((one) => ({
      ...one,
      at: placeOf(one.at),
      other: one.other?.urn,
    })),
    excluded: [...excluded].map(({ urn }) => urn),
  };
}

/** For a later scan's `firstSeverities`. */
export function severitiesOf({ findings, setAside }: ScanResult): Map<string, Severity> {
  return new Map(
    [...findings, ...setAside.map(({ finding }) => finding)].flatMap(({ id, aliasIds, severity }) =>
      [id, ...aliasIds].map((one) => [one, severity]),
    ),
  );
}

function scopeGaps(excluded: ReadonlySet<Asset>): NotChecked[] {
  const reason = `${count(excluded.size, 'asset is', 'assets are')} outside the policy's scope.`;
  return excluded.size > 0 ? [{ detector: POLICY, reason, assets: [...excluded].map(({ urn }) => urn) }] : [];
}

function unappliedClasses(catalog: Catalog, { pii }: Policy): string[] {
  return pii.classes
    .filter((entry) => !correctedColumn(catalog, entry))
    .map(
      (entry) =>
        `The class of ${describeSubject(entry)} was not applied, because that names no column, or several.`,
    );
}

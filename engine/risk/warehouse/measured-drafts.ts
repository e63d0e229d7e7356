import type { Severity } from '@/engine/base/severity';
import type { Catalog } from '@/engine/catalog/types';
import type { Draft } from '@/engine/findings/detector';
import type { Finding } from '@/engine/findings/finding';
import type { Policy } from '@/engine/policy/policy';
import type { Risk } from '@/engine/risk/measure';
import type { Verdict } from '@/engine/risk/verdict';
import { namesOtherTable } from './question';
import { describeRisk, riskOf, type Tally } from './risk';

const DAY = 86_400_000;

const REMEDIES = {
  clear: 'Nothing for now. Record the decision, and measure again when the table changes.',
  risky: 'Compare the fixes, and release the generalised model in place of this table.',
};

export interface TableMeasurement extends Tally {
  asset: string;
  /** In milliseconds since 1970. */
  at: number;
}

export function severityAfter(verdict: Verdict, unmeasured: Severity): Severity {
  if (verdict === 'elevated') return unmeasured === 'low' ? 'medium' : unmeasured;
  return verdict === 'critical' ? 'critical' : 'low';
}

/**
 * Whether a measurement speaks for a finding. More columns only split groups further, so a risk shown on some of
 * its columns holds, and safety must be shown on them all, by people where the table names them, and with what they would give away.
 */
export function settles(
  risk: Risk,
  { columns, person, sensitive }: NonNullable<Finding['measurable']>,
): boolean {
  if (risk.verdict !== 'clear') return risk.columns.every((name) => columns.includes(name));
  return (
    columns.every((name) => risk.columns.includes(name)) &&
    (person === null || risk.person === person) &&
    (!sensitive || risk.sensitive === sensitive)
  );
}

/** Raises or lowers a draft by the latest measurement that settles it. */
export function createMeasuredJudge(
  catalog: Catalog,
  measurements: readonly TableMeasurement[],
  policy: Policy,
  now: number,
): (draft: Draft) => Draft {
  const newestFirst = measurements
    .filter(({ table, asset }) => !namesOtherTable(table, asset))
    .sort((a, b) => b.at - a.at);
  return (draft) => {
    if (!draft.measurable) return draft;
    const { columns, person, sensitive } = draft.measurable;
    const wanted = {
      columns: columns.map(({ name }) => name),
      person: person?.name ?? null,
      sensitive: sensitive?.name,
    };
    const latest = newestFirst
      .filter(({ asset }) => catalog.byUrn.get(asset) === draft.asset)
      .map((measurement) => ({ ...measurement, risk: riskOf(measurement, policy.measure) }))
      .find(({ risk }) => settles(risk, wanted));
    // Rows come and go, so an old all-clear is no longer one.
    if (!latest || (latest.risk.verdict === 'clear' && now - latest.at > policy.warehouse.trustDays * DAY))
      return draft;
    const { risk, at, table } = latest;
    const sentence = `Measured ${risk.verdict}${table ? ` in ${table}` : ''} on ${new Date(at).toISOString().slice(0, 10)}. ${describeRisk(risk)}`;
    return {
      ...draft,
      severity: severityAfter(risk.verdict, draft.severity),
      remedy: REMEDIES[risk.verdict === 'clear' ? 'clear' : 'risky'],
      summary: `${draft.summary} ${sentence}`,
      evidence: [{ at: draft.asset, text: sentence }, ...draft.evidence],
    };
  };
}

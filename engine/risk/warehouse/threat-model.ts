import { escapeMarkdown } from '@/engine/base/untrusted-text';
import type { Risk } from '@/engine/risk/measure';
import type { TableFix } from './compare-fixes';
import { describeGain, describeRemoval, stepsTaken } from './describe-fix';
import { describeRisk } from './risk';

/** What has been counted and chosen for a finding's table. */
export interface Assessment {
  risk: Risk;
  /** The day of the measurement. */
  day: string;
  fix: TableFix | null;
}

/** A published document's URN holds a digest of this, so a new field of an assessment must be left out. */
export function versionOf({ risk, day, fix }: Assessment): object {
  const histogram = risk.histogram.map(({ size, groups }) => ({ size, groups }));
  return {
    risk: { ...risk, countsInEachGroup: undefined, histogram },
    day,
    fix: fix && { ...fix, unit: undefined },
  };
}

/** The lines of Markdown that record the decision. */
export function threatModel(columns: readonly string[], assessment: Assessment | null): string[] {
  const { risk, day, fix } = assessment ?? {};
  const steps = fix && risk ? stepsTaken(fix, risk).map(({ column, step }) => `${column}: ${step}`) : [];
  const decision = (): string => {
    if (fix && risk)
      return `Release a generalised copy (${[...steps, describeRemoval(fix)].join('; ')}). Its smallest group: ${describeGain(fix, risk)}. A person must review and merge it.`;
    return risk?.verdict === 'clear'
      ? 'No change is needed while the table stays as it is.'
      : 'No mitigation has been chosen.';
  };
  const parts = {
    Threat: `Somebody who can read the table, and knows a person's ${columns.join(', ')}, finds that person's rows and learns the rest.`,
    Measurement: risk
      ? `${risk.verdict} on ${day}. ${describeRisk(risk)} Only counts were read.`
      : 'Not measured.',
    Decision: decision(),
    'What remains':
      'An outsider may know more than these columns, and the rows change. Reaching the thresholds lowers the risk, and does not prove anonymity.',
  };
  return Object.entries(parts).flatMap(([title, text]) => [`**${title}:** ${escapeMarkdown(text)}`, '']);
}

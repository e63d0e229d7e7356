import { ANSWERS } from '@/engine/assistant/answers';
import { LineamentError } from '@/engine/base/errors';
import { countBySeverity, SEVERITIES, type Severity, weightOf } from '@/engine/base/severity';
import type { Label } from '../labels';
import { isHeldOut, type Scenario, scenarioOf } from '../scenarios/scenarios';

/** A held-out scenario, with the severity that the teacher gave it. */
export interface Case extends Scenario {
  label: Severity;
}

export interface Agreement {
  severityExact: number;
  severityWithinOne: number;
}

export interface Reference {
  cases: Case[];
  /** What can be had with no model. */
  baselines: { commonest: Agreement & { severity: Severity }; detector: Agreement };
}

/** A label counts however far it is from the detector's severity, or that baseline could not miss. */
export function referenceOf(labels: readonly Label[]): Reference {
  const rated = labels.flatMap(({ scenario, job, answer }) => {
    const severity = job === 'triage' && ANSWERS.triage.safeParse(answer).data?.severity;
    return severity ? { scenario, severity } : [];
  });
  const cases = rated
    .filter(({ scenario }) => isHeldOut(scenario))
    .map(({ scenario, severity }) => ({ ...scenarioOf(scenario), label: severity }));
  if (cases.length === 0) throw new LineamentError('bad-input', 'The labels rate no held-out scenario.');

  const counts = countBySeverity(rated.filter(({ scenario }) => !isHeldOut(scenario)));
  const severity = SEVERITIES.reduce((most, one) => (counts[one] > counts[most] ? one : most));
  return {
    cases,
    baselines: {
      commonest: { severity, ...agreementOf(cases.map(({ label }) => [label, severity])) },
      detector: agreementOf(cases.map(({ label, finding }) => [label, finding.severity])),
    },
  };
}

export function agreementOf(pairs: readonly [Severity, Severity][]): Agreement {
  const steps = pairs.map(([a, b]) => Math.abs(weightOf(a) - weightOf(b)));
  return {
    severityExact: steps.filter((step) => step === 0).length,
    severityWithinOne: steps.filter((step) => step <= 1).length,
  };
}

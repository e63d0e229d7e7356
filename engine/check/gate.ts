import { isAtLeast, type Severity } from '@/engine/base/severity';
import type { Verdict } from '@/engine/change/review';
import { forbiddenFlow } from '@/engine/detectors/forbidden-flow';
import type { Policy } from '@/engine/policy/policy';
import type { CheckReport } from './check-report';

/**
 * The verdict once `--fail-on` and `--strict` have had their say. A broken rule fails unless it lies below `--fail-on`,
 * and with `--strict` even then. A rule that would fail the gate does not pass it by being unclear.
 */
export function gateOf(
  { verdicts: { readers }, findings, rules }: CheckReport,
  policy: Policy,
  { failOn, strict = false }: { failOn?: Severity; strict?: boolean },
): Verdict {
  const fails = (severity: Severity, isRule: boolean): boolean =>
    failOn === undefined ? isRule : (strict && isRule) || isAtLeast(severity, failOn);
  if (findings.some(({ severity, detector }) => fails(severity, detector === forbiddenFlow.name)))
    return 'breaking';
  const gating = new Set(
    policy.rules.filter(({ severity }) => fails(severity, true)).map(({ name }) => name),
  );
  const mayFail = rules.some(({ name, hasNewDoubt }) => hasNewDoubt && gating.has(name));
  return readers === 'safe' && mayFail ? 'cannot-tell' : readers;
}

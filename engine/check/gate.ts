import { isAtLeast, type Severity } from '@/engine/base/severity';
import type { Verdict } from '@/engine/change/review';
import type { Policy } from '@/engine/policy/policy';
import type { CheckReport } from './check-report';

/** The verdict once `--fail-on` has had its say. A rule that would fail the gate does not pass it by being unclear. */
export function gateOf(
  { verdict, findings, rules }: CheckReport,
  policy: Policy,
  failOn?: Severity,
): Verdict {
  if (!failOn) return verdict;
  if (findings.some(({ severity }) => isAtLeast(severity, failOn))) return 'breaking';
  const gating = new Set(
    policy.rules.filter(({ severity }) => isAtLeast(severity, failOn)).map(({ name }) => name),
  );
  const mayFail = rules.some(({ name, hasNewDoubt }) => hasNewDoubt && gating.has(name));
  return verdict === 'safe' && mayFail ? 'cannot-tell' : verdict;
}

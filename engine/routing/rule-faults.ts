import type { RoutingRule } from '@/engine/policy/routing-policy';
import { createTextTest } from '@/engine/privacy/places';

/** A domain or an owner may yet appear in the catalog, but a rule that misspells a detector can never match. */
export function faultsOfRules(
  rules: readonly RoutingRule[],
  detectors: readonly { name: string }[],
): string[] {
  const names = detectors.map(({ name }) => name);
  return rules.flatMap(({ detector }, index) =>
    detector === undefined || names.some(createTextTest(detector))
      ? []
      : `Routing, rule ${index + 1}, detector: No detector is called "${detector}".`,
  );
}

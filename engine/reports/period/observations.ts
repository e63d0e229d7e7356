import { append, groupBy, unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { isSameJson } from '@/engine/base/same-json';
import type { Catalog } from '@/engine/catalog/types';
import type { NotChecked } from '@/engine/findings/finding';
import type { Policy } from '@/engine/policy/policy';
import type { RuleStatus } from '@/engine/policy/rule-state';
import { registerOf } from '@/engine/privacy/register';
import { byReason } from '@/engine/reports/not-checked';
import type { Observation, Observed } from './trail';

interface ScanOutcome {
  rules: readonly RuleStatus[];
  notChecked: readonly NotChecked[];
  /** How many of the source's records were skipped. */
  malformed: number;
}

/** All that a report says of a scan, other than its findings. */
export function observe(catalog: Catalog, policy: Policy, outcome: ScanOutcome): Observation[] {
  const { rules, notChecked, malformed } = outcome;
  const skipped = `${count(malformed, 'malformed record was', 'malformed records were')} skipped.`;
  const gaps = [
    ...(malformed > 0 ? [{ reason: skipped, detectors: ['source'] }] : []),
    ...byReason(notChecked),
  ];
  return [
    ...rules.map(
      ({ name, sentence, state, summary }): Observation => ({
        ...{ kind: 'rule', key: `rule ${name}` },
        ...{ name, sentence, state, summary },
      }),
    ),
    ...policy.exceptions.map(
      (exception, at): Observation => ({ kind: 'exception', key: `exception ${at + 1}`, exception }),
    ),
    ...gaps.map(
      ({ reason, detectors }): Observation => ({ kind: 'gap', key: `gap ${reason}`, reason, detectors }),
    ),
    ...observeAssets(catalog, policy, notChecked),
  ];
}

/** Only those that hold personal data, or were not checked in full. */
function observeAssets(catalog: Catalog, policy: Policy, gaps: readonly NotChecked[]): Observation[] {
  const personal = groupBy(registerOf(catalog, policy), ({ column }) => column.asset.urn);
  const unchecked = new Map<string, string[]>();
  for (const { detector, assets } of gaps) for (const urn of assets) append(unchecked, urn, detector);
  return unique([...personal.keys(), ...unchecked.keys()]).map((urn) => {
    const asset = catalog.byUrn.get(urn);
    return {
      key: urn,
      kind: 'asset',
      name: asset?.qualifiedName ?? urn,
      platform: asset?.platform ?? '',
      personal: (personal.get(urn) ?? []).map(({ column, dataClass, labelState }) => ({
        column: column.name,
        dataClass,
        label: labelState,
      })),
      uncheckedBy: unique(unchecked.get(urn) ?? []),
    };
  });
}

/** `isSame` is for a `before` that was stored, and may have its keys in another order. */
export function diffObserved(
  before: Iterable<Observation>,
  now: readonly Observation[],
  isSame: (a: unknown, b: unknown) => boolean = isSameJson,
): Observed {
  const earlier = new Map(Array.from(before, (one) => [one.key, one]));
  const changed = now.filter((one) => !isSame(one, earlier.get(one.key)));
  for (const { key } of now) earlier.delete(key);
  return { changed, gone: [...earlier.keys()] };
}

export function applyObserved(known: Map<string, Observation>, { changed, gone }: Observed): void {
  for (const key of gone) known.delete(key);
  for (const observation of changed) known.set(observation.key, observation);
}

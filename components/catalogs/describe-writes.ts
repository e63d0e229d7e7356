import { listOf } from '@/engine/base/prose';
import type { Policy } from '@/engine/policy/policy';

/** When Lineament will write to a DataHub that is connected under this policy. */
export function describeWrites({ autoApply, storePolicy, recordScans }: Policy['writeBack']): string {
  const unasked = [
    ...(autoApply.length > 0 ? [`applies ${listOf(autoApply)} fixes`] : []),
    ...(storePolicy ? ['stores the policy'] : []),
    ...(recordScans ? ['records each scan'] : []),
  ];
  return unasked.length > 0
    ? `This console's policy also ${listOf(unasked)} there without approval, from the first scan on.`
    : 'It writes nothing else unless you turn that on in the policy.';
}

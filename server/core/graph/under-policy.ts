import type { Policy } from '@/engine/policy/policy';
import type { ViewContext } from '@/engine/reports/views/view-context';

const latest = new WeakMap<ViewContext, ViewContext>();

/** The policy may be newer than the snapshot's. An equal one is reused, and with it the classifier's work. */
export function under(snapshot: ViewContext, policy: Policy): ViewContext {
  const keyOf = (one: Policy): string => JSON.stringify({ ...one, rules: [] });
  const known = latest.get(snapshot) ?? snapshot;
  const context = keyOf(known.policy) === keyOf(policy) ? known : { ...snapshot, policy };
  latest.set(snapshot, context);
  return context;
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { memoizeWeakly, once } from '@/engine/base/collections';
import { applyRecord } from '@/engine/catalog/aspects/records';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { DEFAULT_POLICY, type Policy, parsePolicy, withoutDefaults } from '@/engine/policy/policy';
import { takeStoredPolicy } from '@/engine/policy/stored-policy';
import { PACKAGE_ROOT } from '@/server/platform/package-root';

const storedInDemo = once((): Policy => {
  const store = new AspectStore();
  const text = readFileSync(join(PACKAGE_ROOT, 'demo', 'catalogs', 'faulty', 'datahub.json'), 'utf8');
  for (const record of JSON.parse(text)) applyRecord(store, record);
  return takeStoredPolicy(store)() ?? DEFAULT_POLICY;
});

/** The demo brings rules of its own. It still follows the console's policy in every section that this sets. */
export const demoPolicyUnder = memoizeWeakly(
  (policy: Policy): Policy =>
    parsePolicy({ ...withoutDefaults(storedInDemo()), ...withoutDefaults(policy) }, "The demo's policy"),
);

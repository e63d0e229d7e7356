import { applyArtifacts } from '@/engine/catalog/dbt/apply-artifacts';
import { MANIFEST_LOCATOR } from '@/engine/change/locator';
import { checkBuilds } from '@/engine/check/check';
import { alignHead, buildOf } from '@/engine/check/prepare-builds';
import { parsePolicy } from '@/engine/policy/policy';
import { artifactsOf } from './dbt';
import { storeOf } from './records';
import { catalogOfStore } from './sql';

export const COVERED = { platforms: [{ name: 'duckdb', connected: true }] };

/** Checks two dbt projects, with the head built into another schema, or two lists of export records. */
export function check(base, head, { beyond = [], policy = COVERED, isStrict = false } = {}) {
  const storeWith = (records, side, schema) => {
    const store = storeOf([...records, ...(Array.isArray(side) ? side : [])]);
    if (!Array.isArray(side)) applyArtifacts(store, artifactsOf({ ...side, schema }));
    return store;
  };
  const [before, after] = [
    [base, 'prod'],
    [head, 'pr_7'],
  ].map(([side, schema]) => ({ own: storeWith([], side, schema), whole: storeWith(beyond, side, schema) }));
  alignHead(after, before);
  const assemble = (store) => catalogOfStore(store, { isSqlNewer: true });
  const sideOf = ({ own, whole }) => buildOf({ own: assemble(own), whole: assemble(whole) }, own);
  return checkBuilds({
    base: sideOf(before),
    head: sideOf(after),
    policy: parsePolicy(policy, 'policy'),
    now: Date.UTC(2027, 0, 15),
    isStrict,
    locator: MANIFEST_LOCATOR,
  });
}

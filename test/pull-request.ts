import { applyArtifacts } from '@/engine/dbt/apply-artifacts';
import { aliasToBase } from '@/engine/gate/builds';
import { checkBuilds } from '@/engine/gate/check';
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
  ].map(([side, schema]) => [storeWith([], side, schema), storeWith(beyond, side, schema)]);
  aliasToBase(after[1], before[0]);
  const buildOf = ([own, whole]) => ({
    own: catalogOfStore(own, { isSqlNewer: true }),
    whole: catalogOfStore(whole, { isSqlNewer: true }),
    codeOf: ({ urn }) => own.get(urn).viewProperties?.viewLogic ?? null,
  });
  const locate = ({ customProperties: { dbt_file_path: file } }) => file && { file, line: 1 };
  return checkBuilds({
    base: buildOf(before),
    head: buildOf(after),
    policy: parsePolicy(policy, 'policy'),
    now: Date.UTC(2027, 0, 15),
    isStrict,
    locate,
  });
}

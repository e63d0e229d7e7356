import { LineamentError } from '@/engine/base/errors';
import { type Bundle, type BundleInput, bundleOf } from '@/engine/risk/warehouse/bundle/bundle';
import type { SqlChecker } from '@/server/sources/sql/sql-checker';

export type CheckedBundle = Omit<Bundle, 'plainSql'>;

/** No file is offered unless its SQL parses in the warehouse's dialect. */
export async function checkedBundle(checker: SqlChecker, input: BundleInput): Promise<CheckedBundle> {
  const { plainSql, ...bundle } = bundleOf(input);
  for (const sql of plainSql) {
    if (!(await checker.parses(sql, input.subject.grammar)))
      throw new LineamentError(
        'refused',
        'The SQL for this table does not parse in its dialect, so no files are offered.',
      );
  }
  return bundle;
}

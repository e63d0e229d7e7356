import { memoizeWeakly, NONE, unique } from '@/engine/base/collections';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Aggregation } from '@/engine/sql/resolve/analysis';
import { conditionsIn } from '@/engine/sql/resolve/join-rules';
import { columnsIn, isRowStep, partsIn, type Term } from '@/engine/sql/term';

/** Which rows one output of a statement is made from. */
export interface Rows {
  /** Every condition that they have passed, those of joins included. */
  passed: readonly Term[];
  /** Those that bear on its value. The rest only shaped another aggregate that was joined to it. */
  conditions: readonly Term[];
  /** Those that shaped no aggregate, and so would narrow whatever is joined to it. */
  open: readonly Term[];
  /** What its own aggregates are grouped by, or null if it has none. */
  keys: readonly Term[] | null;
  /** It came out of a select that aggregates, if only as a key. */
  isGrouped: boolean;
}

export const UNFILTERED: Rows = { passed: NONE, conditions: NONE, open: NONE, keys: null, isGrouped: false };

type Indexed = Record<'values' | 'carried' | 'conditions', ReadonlySet<Term>> & Pick<Aggregation, 'keys'>;

export function rowsOf(facts: SqlFacts, output: SqlFacts['outputs'][number]): Rows {
  // An incremental model skips the rows that it already holds, which changes no value.
  const isIncremental = (condition: Term): boolean =>
    columnsIn(condition).some((read) => facts.columnOf(read)?.asset === output.column.asset) ||
    isPastItsOwnMaximum(condition);
  const passed = unique(output.passed()).filter((condition) => !isIncremental(condition));
  const aggregations = aggregationsIn(facts);
  if (aggregations.length === 0) return { ...UNFILTERED, passed, conditions: passed, open: passed };

  const parts = [...partsIn(output.term)];
  const own = aggregations.filter(({ values }) => parts.some((part) => values.has(part)));
  const through =
    own.length > 0 ? own : aggregations.filter(({ carried }) => parts.some((part) => carried.has(part)));
  const shaped = (among: Indexed[], condition: Term): boolean =>
    among.some(({ conditions }) => conditions.has(condition));
  return {
    passed,
    conditions: passed.filter((condition) => shaped(through, condition) || !shaped(aggregations, condition)),
    open: passed.filter((condition) => !shaped(aggregations, condition)),
    keys: own.length > 0 ? own.flatMap(({ keys }) => keys) : null,
    isGrouped: through.length > 0,
  };
}

/** Where the model's own columns are unknown, `at > (select max(at) from this)` reads as if both were the source's. */
function isPastItsOwnMaximum(condition: Term): boolean {
  const [value, bound] = condition.kind === 'call' && /^>=?$/.test(condition.name) ? condition.args : [];
  if (value?.kind !== 'column' || bound?.kind !== 'call' || !/^(select|coalesce)$/.test(bound.name))
    return false;
  const parts = [...partsIn(bound, ({ name }) => /^(select|coalesce)$/.test(name))];
  return parts.some((part) => part.kind === 'call' && part.name === 'max' && part.args[0] === value);
}

/** The conditions of a term's subqueries, and of its FILTER clauses. */
export function conditionsWithin(term: Term): Term[] {
  return [...partsIn(term)].flatMap((part) =>
    part.kind === 'call' && (part.name === 'given' || part.name === 'where')
      ? part.args.filter((arg) => !isRowStep(arg))
      : [],
  );
}

const aggregationsIn = memoizeWeakly(({ aggregations }: SqlFacts): Indexed[] =>
  aggregations.map(({ values, carried, keys, filters }) => ({
    values: new Set(values),
    carried: new Set(carried),
    conditions: new Set(conditionsIn(filters)),
    keys,
  })),
);

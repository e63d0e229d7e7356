import { memoizeWeakly, NONE } from '@/engine/base/collections';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { isComparison } from '@/engine/privacy/passage';
import { printTerm } from '@/engine/sql/print';
import { type Call, sourcesOf, type TableColumn, type Term } from '@/engine/sql/term';

/** A clause by which a column decides whose rows a table has. */
export interface Condition {
  /** It asks for no value: it pairs the rows of two tables, or wants the column filled. */
  isWeak: boolean;
  text(): string;
}

const PICKING_STEP = /^(on|where|having|qualify|limit)$/;

/** Grouping, sorting and dropping duplicates leave the same people, and a missing value says nothing, so these are no conditions. */
export function conditionsOf(catalog: Catalog, table: Asset): ReadonlyMap<Column, Condition> {
  const conditions = new Map<Column, Condition>();
  for (const { rowSteps, columnOf } of catalog.sqlFacts.get(table) ?? NONE) {
    for (const step of rowSteps) {
      if (step.kind !== 'call' || !PICKING_STEP.test(step.name)) continue;
      const [test] = step.args;
      if (isCall(test, 'is_null')) continue;
      const condition = { isWeak: isJoinKey(test) || isFilledTest(test), text: () => describeStep(step) };
      for (const column of columnsUnder(step, () => true).flatMap((named) => columnOf(named) ?? []))
        if (conditions.get(column)?.isWeak !== false) conditions.set(column, condition);
    }
  }
  return conditions;
}

/** Whether a column's SQL compares another, as a count of the visits with one diagnosis does. */
export function compares(catalog: Catalog, column: Column, source: Column): boolean {
  const has = ({ outputs, columnOf }: SqlFacts): boolean =>
    outputs.some(
      (output) => output.column === column && comparedIn(output.term).some((one) => columnOf(one) === source),
    );
  return catalog.sqlFacts.get(column.asset)?.some(has) ?? false;
}

const comparedIn = memoizeWeakly((term: Term) => columnsUnder(term, ({ name }) => isComparison(name)));

/** The columns inside the calls that `counts`. A partition's keys and order choose among one person's own rows. */
function columnsUnder(term: Term, counts: (call: Call) => boolean): TableColumn[] {
  const partsOf = (starts: readonly Term[]): Term[] => {
    const parts = new Set(starts);
    for (const part of parts) {
      if (part.kind !== 'call') continue;
      const isPartitioned = part.args.some((arg) => isCall(arg, 'partition by'));
      for (const arg of isPartitioned ? part.args.slice(0, 1) : part.args) parts.add(arg);
    }
    return [...parts];
  };
  const calls = partsOf([term]).filter((part) => part.kind === 'call' && counts(part));
  return partsOf(calls).filter((part) => part.kind === 'column');
}

function isCall(term: Term | undefined, name: string): term is Call {
  return term?.kind === 'call' && term.name === name;
}

function isJoinKey(test: Term | undefined): boolean {
  return isCall(test, '=') && test.args.every((side) => sourcesOf(side).size > 0);
}

function isFilledTest(test: Term | undefined): boolean {
  return isCall(test, 'not') && isCall(test.args[0], 'is_null');
}

function describeStep({ name, args }: Call): string {
  const clause = name === 'on' ? 'JOIN ON' : name.toUpperCase();
  return `${clause} ${args.map(printTerm).join(' ')}`;
}

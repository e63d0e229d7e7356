import { NONE } from '@/engine/base/collections';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Known } from '@/engine/privacy/aggregates';
import { isComparison } from '@/engine/privacy/passage';
import { printTerm } from '@/engine/sql/print';
import { type Call, sourcesOf, type Term } from '@/engine/sql/term';

/** A clause by which a column decides whose rows a table has. */
export interface Condition {
  /** It asks for no value: it pairs the rows of two tables, or wants the column filled. */
  isWeak: boolean;
  text(): string;
}

const PICKING_STEP = /^(on|where|having|qualify|limit)$/;
const CHOICE = /^(nullif|\w*case\w*|decode|regexp_\w+)$/;
const PRESENCE_TEST = /^(is_null|count|approx_(count_)?distinct)$/;

/** Grouping, sorting and dropping duplicates leave the same people, and a missing value says nothing, so these are no conditions. */
export function conditionsOf(catalog: Catalog, table: Asset, known: Known): ReadonlyMap<Column, Condition> {
  const conditions = new Map<Column, Condition>();
  for (const facts of catalog.sqlFacts.get(table) ?? NONE) {
    for (const step of facts.rowSteps) {
      if (step.kind !== 'call' || !PICKING_STEP.test(step.name)) continue;
      const [test] = step.args;
      if (isCall(test, 'is_null') && !partsOf([test], facts, known).some(isChoice)) continue;
      const condition = { isWeak: isJoinKey(test) || isFilledTest(test), text: () => describeStep(step) };
      for (const column of columnsIn([step], facts, known))
        if (conditions.get(column)?.isWeak !== false) conditions.set(column, condition);
    }
  }
  return conditions;
}

/** What a column says of a source whose value it does not carry. `presence` is whether there is one, or how many. */
export type Hint = 'value' | 'presence';

/** A count of the visits with one diagnosis tells of its value, and so does a rank by blood pressure. */
export function hintsOf(catalog: Catalog, column: Column, known: Known): ReadonlyMap<Column, Hint> {
  const hints = new Map<Column, Hint>();
  for (const facts of catalog.sqlFacts.get(column.asset) ?? NONE) {
    const terms = facts.outputs.filter((output) => output.column === column).map(({ term }) => term);
    const calls = partsOf(terms, facts, known).filter((part) => part.kind === 'call');
    const counted = calls.filter(({ name }) => PRESENCE_TEST.test(name));
    const compared = calls.filter(({ name }) => isComparison(name));
    const ranked = calls.flatMap((call) => (call.name === 'over' ? tellingKeysOf(call, facts, known) : []));
    for (const source of columnsIn(counted, facts, known))
      if (!hints.has(source)) hints.set(source, 'presence');
    for (const source of columnsIn([...compared, ...ranked], facts, known)) hints.set(source, 'value');
  }
  return hints;
}

function columnsIn(terms: readonly Term[], facts: SqlFacts, known: Known): Column[] {
  return partsOf(terms, facts, known).flatMap(
    (part) => (part.kind === 'column' && facts.columnOf(part)) || [],
  );
}

function partsOf(terms: readonly Term[], facts: SqlFacts, known: Known): Term[] {
  const parts = new Set(terms);
  for (const part of parts) {
    if (part.kind !== 'call') continue;
    const args =
      part.name === 'over' ? [...part.args.slice(0, 1), ...tellingKeysOf(part, facts, known)] : part.args;
    for (const arg of args) parts.add(arg);
  }
  return [...parts];
}

/** A window over one person or record only chooses among their own rows. Any other sets people against each other. */
function tellingKeysOf({ args: [windowed, ...keys] }: Call, facts: SqlFacts, known: Known): Term[] {
  const partition = keys.find((key) => isCall(key, 'partition by'));
  const isOfOne = columnsIn(partition ? [partition] : [], facts, known).some(
    (column) => known.identifies(column) || known.isRecordKey(column),
  );
  if (isOfOne) return [];
  // Numbering the rows of each group is how duplicates are dropped.
  return isCall(windowed, 'row_number') ? keys.filter((key) => key !== partition) : keys;
}

function isCall(term: Term | undefined, name: string): term is Call {
  return term?.kind === 'call' && term.name === name;
}

/** `nullif(diagnosis, 'E11') is null` asks for a value, and not for a missing one. */
function isChoice(term: Term): boolean {
  return term.kind === 'call' && (isComparison(term.name) || CHOICE.test(term.name));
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

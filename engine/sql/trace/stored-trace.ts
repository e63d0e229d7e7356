import { isPresent, once, unique } from '@/engine/base/collections';
import { type Dialect, keyOf } from '../dialects';
import type { SqlEnvironment } from '../resolve/analysis';
import { type ResolvedStatement, resolveScript } from '../resolve/resolve-script';
import { TableRelations } from '../resolve/table-relations';
import type { Statement } from '../syntax';
import type { SqlTable, TableColumn } from '../term';
import { joinParts, pack, packJson, splitParts, unpack, unpackJson } from './codec';
import { LINEAGE, NAMES, TERMS } from './formats';
import { type Lookup, type Trace, type TracedStatement, traceScript } from './trace';

/** Where one script's trace is kept from one scan to the next. */
export interface TraceSlot {
  get(): Uint8Array | undefined;
  set(trace: Uint8Array): void;
}

/** What a stored trace depends on. `table` counts along `tables`, and is -1 where the name was not found. */
interface Conditions {
  tables: SqlTable[];
  lookups: (Omit<Lookup, 'table'> & { table: number })[];
}

type Answer = SqlTable | undefined;
type Parts = [lineage: Uint8Array, terms: Uint8Array, names: Uint8Array];

export function packTrace({ lookups, statements }: Trace): Uint8Array {
  const tables = tablesAmong(lookups.map(({ table }) => table));
  const conditions: Conditions = {
    tables,
    lookups: lookups.map((lookup) => ({
      ...lookup,
      table: lookup.table ? tables.indexOf(lookup.table) : -1,
    })),
  };
  const partsOf = (statement: TracedStatement): Parts => [
    pack(LINEAGE, statement, tables),
    pack(TERMS, statement.terms(), tables),
    pack(NAMES, statement.names(), tables),
  ];
  return joinParts([packJson(conditions), ...statements.flatMap(partsOf)]);
}

/**
 * A script's statements, from the trace in its slot if each name still means a table with the same columns.
 * Otherwise it is resolved, and the slot is filled. Either way `findTable` is asked the same questions, once each
 * and in the same order, since asking can add a table to the catalog.
 */
export function recallOrTrace(
  slot: TraceSlot,
  loadTree: () => readonly Statement[],
  { dialect, findTable }: SqlEnvironment,
): TracedStatement[] {
  let packed = slot.get();
  const answers: Answer[] = [];
  if (!packed || !stillHolds(packed, findTable, answers)) {
    packed = packTrace(traceScript(loadTree(), { dialect, findTable: repeating(answers, findTable) }));
    slot.set(packed);
  }
  return unpackStatements(packed, answers, dialect, loadTree);
}

/** Asks a trace's lookups again, until one has another answer. It adds each to `answers`. */
function stillHolds(packed: Uint8Array, findTable: SqlEnvironment['findTable'], answers: Answer[]): boolean {
  const { tables, lookups } = unpackJson<Conditions>(splitParts(packed)[0]);
  const found: SqlTable[] = [];
  return lookups.every(({ name, namespace, table: at }) => {
    const table = findTable(name, namespace);
    answers.push(table);
    if (!table) return at === -1;
    // Two names that meant one table must do so still, and two that did not must not.
    if (found.includes(table)) return found[at] === table;
    return at === found.push(table) - 1 && isAlike(table, tables[at]);
  });
}

function isAlike({ name, columns }: SqlTable, other: SqlTable | undefined): boolean {
  if (name !== other?.name || columns?.length !== other.columns?.length) return false;
  return columns?.every((column, at) => column === other.columns?.[at]) ?? true;
}

/** Gives the answers that there are, and adds to them from `findTable`. */
function repeating(answers: Answer[], findTable?: SqlEnvironment['findTable']): SqlEnvironment['findTable'] {
  let next = 0;
  return (name, namespace) => {
    if (next === answers.length) answers.push(findTable?.(name, namespace));
    return answers[next++];
  };
}

function unpackStatements(
  packed: Uint8Array,
  answers: Answer[],
  dialect: Dialect,
  loadTree: () => readonly Statement[],
): TracedStatement[] {
  const tables = tablesAmong(answers);
  const parts = splitParts(packed).slice(1);
  const resolved = once(() => resolveScript(loadTree(), { dialect, findTable: repeating(answers) }));
  return Array.from({ length: parts.length / 3 }, (_, at) => {
    const [lineage, terms, names] = parts.slice(3 * at, 3 * at + 3) as Parts;
    return Object.assign(unpack(LINEAGE, lineage, tables), {
      terms: once(() => unpackTerms(terms, tables, dialect)),
      names: once(() => unpack(NAMES, names, tables)),
      resolved: () => resolved()[at] as ResolvedStatement,
      stored: { trace: packed, position: at, tables },
    });
  });
}

/** A column must be the same term whether it was stored, or is later found to be a struct's field. */
function unpackTerms(
  bytes: Uint8Array,
  tables: readonly SqlTable[],
  dialect: Dialect,
): ReturnType<TracedStatement['terms']> {
  const relations = new TableRelations((name) => keyOf(name, dialect));
  return {
    ...unpack(TERMS, bytes, tables, (table, name) => relations.columnOf(table, name).term as TableColumn),
    columnOf: (table, name) => relations.columnOf(table, name),
  };
}

const tablesAmong = (answers: readonly Answer[]): SqlTable[] => unique(answers.filter(isPresent));

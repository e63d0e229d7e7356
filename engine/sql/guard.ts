import { DATE_STEPS } from '@/engine/measure/ladders/steps';
import { isRecord } from '@/engine/util/collections';
import { stepSql } from '@/engine/warehouse/dialect';
import { type Fields, fieldsOf, listOf, membersOf, open } from './parse/ast';
import type { Parser } from './parse/parse-sql';

// Admits one shape of query, by an allow-list over the parser's AST:
//
//   SELECT size, COUNT(*) FROM (SELECT COUNT(...) AS size FROM table GROUP BY keys) classes GROUP BY size
//
// Reasons are fixed sentences, so that they can be recorded whatever the query holds.

export interface GuardRules {
  grammar: string;
  /** Columns that identify a row or a person. Grouping by one proves nothing. */
  identifiers: readonly string[];
}

const ROW_IDENTIFIERS =
  /^(_?row_?id|ctid|oid|_file_name|_metadata|metadata\$.*|\$row_id|file_row_number|%%physloc%%)$/i;
/** What the parser notes about spelling, which changes no meaning. */
const SPELLING = new Set(['span', 'original_name', 'alias_explicit_as', 'alias_keyword', 'quoted']);
const CLAUSES: Record<string, string> = {
  joins: 'a JOIN',
  where_clause: 'a WHERE clause',
  having: 'a HAVING clause',
  qualify: 'a QUALIFY clause',
  with: 'a WITH clause',
  windows: 'a window',
  into: 'an INTO clause',
  limit: 'a LIMIT',
};

class Refusal extends Error {}

function refuse(reason: string): never {
  throw new Refusal(reason);
}

/** Why the query may not run, or null if it may. */
export function guard(sql: string, rules: GuardRules, parse: Parser): string | null {
  try {
    const result = parse(sql);
    if (!result.success) refuse('It does not parse.');
    const [statement, second] = listOf(essenceOf(result.ast));
    if (second !== undefined) refuse('It has a second statement.');
    checkHistogram(statement, rules, parse);
    return null;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

function checkHistogram(statement: unknown, rules: GuardRules, parse: Parser): void {
  const outer = selectOf(statement);
  const [kind, source] = open(onlySourceOf(outer));
  if (kind !== 'subquery')
    refuse('It is not a histogram over a GROUP BY, so it could return the values of a group.');
  allowOnly(source, ['this', 'alias']);
  const counts = checkGrouping(selectOf(source.this), rules, parse);

  const isMeasure = (node: unknown): boolean => counts.includes(columnNameOf(node)?.toLowerCase() ?? '');
  const items = listOf(outer.expressions).map((item) => unaliased(item).value);
  for (const item of items) if (!isMeasure(item) && countedBy(item) !== '*') refuse(whyNotCount(item));
  const keys = groupKeysOf(outer);
  if (!keys.every(isMeasure) || !items.some((item) => countedBy(item) === '*'))
    refuse('It does not count the groups of each size.');
}

/** Returns the names of the counts. */
function checkGrouping(inner: Fields, rules: GuardRules, parse: Parser): string[] {
  const [kind, table] = open(onlySourceOf(inner));
  if (kind !== 'table')
    refuse(kind === 'subquery' ? 'It counts over a subquery.' : 'It reads a table function.');
  allowOnly(table, ['name', 'schema', 'catalog']);
  // DuckDB reads a file where a table's name looks like one.
  const written = [table.catalog, table.schema, table.name]
    .flatMap((part) => fieldsOf(part).name ?? [])
    .join('.');
  if (
    rules.grammar === 'duckdb' &&
    /:\/\/|\.(csv|tsv|parquet|json|jsonl|ndjson|xlsx|gz|zst|db|duckdb)$/i.test(written)
  )
    refuse('It reads a file, not a table.');

  const ladders = ladderShapes(rules.grammar, parse);
  const identifiers = new Set(rules.identifiers.map((name) => name.toLowerCase()));
  for (const key of groupKeysOf(inner)) {
    const names: string[] = [];
    if (!ladders.has(shapeOf(key, names)))
      refuse('It groups by an expression that is not a step of a ladder.');
    if (names.some((name) => ROW_IDENTIFIERS.test(name) || identifiers.has(name.toLowerCase())))
      refuse('It groups by a column that identifies a row or a person.');
  }
  return listOf(inner.expressions).map((item) => {
    const { value, alias } = unaliased(item);
    if (countedBy(value) === null) refuse(whyNotCount(value));
    return alias?.toLowerCase() ?? refuse('One of its counts has no name.');
  });
}

function selectOf(node: unknown): Fields {
  const [kind, select] = open(node);
  if (kind !== 'select') refuse('It is not a single SELECT.');
  allowOnly(select, ['expressions', 'from', 'group_by']);
  return select;
}

function onlySourceOf(select: Fields): unknown {
  const [source, second] = membersOf(select.from);
  if (second !== undefined) refuse('It has a JOIN.');
  return source ?? refuse('It reads no table.');
}

function groupKeysOf(select: Fields): unknown[] {
  const clause = fieldsOf(select.group_by);
  if (Object.keys(clause).join() !== 'expressions') refuse('It has no plain GROUP BY.');
  return membersOf(clause);
}

function allowOnly(fields: Fields, allowed: readonly string[]): void {
  const other = Object.keys(fields).find((key) => !allowed.includes(key));
  if (other !== undefined) refuse(`It has ${CLAUSES[other] ?? 'a clause that a histogram does not need'}.`);
}

function unaliased(item: unknown): { value: unknown; alias?: string } {
  const [kind, fields] = open(item);
  if (kind !== 'alias') return { value: item };
  allowOnly(fields, ['this', 'alias']);
  return { value: fields.this, alias: String(fieldsOf(fields.alias).name) };
}

function columnNameOf(node: unknown): string | null {
  const [kind, fields] = open(node);
  return kind === 'column' && Object.keys(fields).join() === 'name'
    ? String(fieldsOf(fields.name).name)
    : null;
}

/** `*` for COUNT(*), the column of COUNT(DISTINCT column), and null for anything else. */
function countedBy(node: unknown): string | null {
  const [kind, fields] = open(node);
  const parts = Object.keys(fields).sort().join();
  if (kind !== 'count') return null;
  if (parts === 'star') return '*';
  const column = parts === 'distinct,this' ? columnNameOf(fields.this) : null;
  return column === null ? null : `distinct ${column}`;
}

function whyNotCount(node: unknown): string {
  const [kind] = open(node);
  if (kind === 'column' || kind === 'star') return 'It selects a column, whose values could be a person.';
  if (kind.startsWith('window')) return 'It has a window function.';
  return 'It selects something other than COUNT(*) or COUNT(DISTINCT column).';
}

/** The shapes of the expressions that we generate ourselves, as this dialect's parser reads them. */
function ladderShapes(grammar: string, parse: Parser): Set<string> {
  const steps = [
    { kind: 'keep' },
    { kind: 'prefix', length: 1 },
    { kind: 'band', width: 1 },
    { kind: 'band', width: 0.5 },
    ...DATE_STEPS,
  ] as const;
  return new Set(
    steps.flatMap((step) => {
      const { ast } = parse(`SELECT 1 FROM t GROUP BY ${stepSql(step, 'c', grammar)}`);
      return membersOf(open(listOf(essenceOf(ast))[0])[1].group_by).map((key) => shapeOf(key, []));
    }),
  );
}

/** An expression with its columns and numbers blanked. The columns are added to `names`. */
function shapeOf(node: unknown, names: string[]): string {
  return JSON.stringify(node, (_key, member) => {
    const name = columnNameOf(member);
    if (name === null) return fieldsOf(member).literal_type === 'number' ? 'number' : member;
    names.push(name);
    return 'column';
  });
}

/** Without what is absent, and without spelling. A comment is refused, since some engines run what is in one. */
function essenceOf(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(essenceOf);
  if (!isRecord(node)) return node;
  const kept = Object.entries(node).filter(
    ([key, value]) =>
      !SPELLING.has(key) &&
      value !== null &&
      value !== undefined &&
      value !== false &&
      listOf(value).length > 0,
  );
  if (kept.some(([key]) => key.includes('comment'))) refuse('It has a comment.');
  return Object.fromEntries(kept.map(([key, value]) => [key, essenceOf(value)]));
}

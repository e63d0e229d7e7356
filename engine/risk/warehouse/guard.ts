import { dialectNamed } from '@/engine/sql/dialects';
import { type Fields, fieldsOf, listOf, membersOf, open } from '@/engine/sql/parse/ast';
import type { Parser } from '@/engine/sql/parse/parse-sql';
import { combinationsSql } from './combinations';
import {
  columnNameOf,
  essenceOf,
  isCountable,
  ladderShapes,
  numbersIn,
  Refusal,
  refuse,
  shapeOf,
  statementOf,
} from './guard-shapes';
import { peopleSql, probeSql } from './histogram-sql';

// Admits three shapes of query, by an allow-list over the parser's AST. One is
//
//   SELECT size, COUNT(*) FROM (SELECT COUNT(...) AS size FROM table GROUP BY keys) classes GROUP BY size
//
// and the others are `peopleSql` and `combinationsSql`, in which only the table, its columns, their ladder steps
// and the choice of combinations may vary.
// It also admits `probeSql`, which reads no row.
// Reasons are fixed sentences, so that they can be recorded whatever the query holds.

export interface GuardRules {
  grammar: string;
  /** Columns that identify a row or a person. Grouping by one proves nothing. */
  identifiers: readonly string[];
}

const ROW_IDENTIFIERS =
  /^(_?row_?id|ctid|oid|_file_name|_metadata|metadata\$.*|\$row_id|file_row_number|%%physloc%%)$/i;
const MAX_COMBINATIONS = 10_000;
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

/** Why the query may not run, or null if it may. */
export function guard(sql: string, rules: GuardRules, parse: Parser): string | null {
  try {
    const result = parse(sql);
    if (!result.success) refuse('It does not parse.');
    const [statement, second] = listOf(essenceOf(result.ast));
    if (second !== undefined) refuse('It has a second statement.');
    if (isProbe(statement, parse)) checkTable(open(statement)[1], rules);
    else if (!isOwnQuery(statement, rules, parse)) checkHistogram(statement, rules, parse);
    return null;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

function isProbe(statement: unknown, parse: Parser): boolean {
  const withoutTable = (node: unknown): string => {
    const [kind, fields] = open(node);
    return JSON.stringify([kind, { ...fields, from: null }]);
  };
  return withoutTable(statement) === withoutTable(statementOf(probeSql('t'), parse));
}

/** Whether all that is wrapped around the innermost SELECT is our own. That one is then checked. */
function isOwnQuery(statement: unknown, rules: GuardRules, parse: Parser): boolean {
  const chosen = innermostOf(statement);
  const items = listOf(open(chosen)[1].expressions);
  const aliases = items.map((item) => fieldsOf(open(item)[1].alias).name);
  const keys = aliases.filter((alias) => /^key_\d+$/.test(String(alias))).length;
  if (keys === 0) return false;
  const given = (role: string): string | null => (aliases.includes(role) ? 'c' : null);
  const rows = {
    keys: Array(keys).fill('c'),
    person: given('person'),
    secret: given('secret'),
    relation: 't',
  };
  const uses = usesOfKeys(statement);
  if (uses.length !== keys && !rows.person) return false;
  const own = statementOf(
    uses.length === keys ? combinationsSql(rows, uses, rules.grammar) : peopleSql(rows, rules.grammar),
    parse,
  );
  const wrappingOf = (node: unknown): string => {
    const innermost = innermostOf(node);
    return JSON.stringify(node, (_key, member) => (member === innermost ? null : member));
  };
  if (wrappingOf(statement) !== wrappingOf(own)) return false;

  allowOnly(selectOf(chosen), ['expressions', 'from']);
  checkTable(selectOf(chosen), rules);
  const values = items.map((item) => unaliased(item).value);
  checkKeys(values.slice(0, keys), rules, parse);
  const ownAliases = listOf(open(innermostOf(own))[1].expressions).map((item) => unaliased(item).alias);
  if (
    aliases.join() !== ownAliases.join() ||
    !values.slice(keys).every((value) => isCountable(value, rules.grammar, parse))
  )
    refuse('It counts something other than the values of a column.');
  return true;
}

/** For each key, the combinations that group by it, if the statement counts several. */
function usesOfKeys(statement: unknown): number[][] {
  const uses = membersOf(open(subqueryOf(statement))[1].group_by)
    .slice(1)
    .map(numbersIn);
  const isPossible = (numbers: number[]): boolean =>
    numbers.length > 0 && numbers.every((number) => number >= 1 && number <= MAX_COMBINATIONS);
  return uses.every(isPossible) ? uses : [];
}

function subqueryOf(select: unknown): unknown {
  const [kind, source] = open(membersOf(open(select)[1].from)[0]);
  return kind === 'subquery' ? source.this : null;
}

function innermostOf(select: unknown): unknown {
  const inner = subqueryOf(select);
  return inner ? innermostOf(inner) : select;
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
  for (const item of items) if (!isMeasure(item) && !countsRows(item)) refuse(whyNotCount(item));
  const keys = groupKeysOf(outer);
  if (!keys.every(isMeasure) || !items.some(countsRows)) refuse('It does not count the groups of each size.');
}

/** Returns the names of the counts. */
function checkGrouping(inner: Fields, rules: GuardRules, parse: Parser): string[] {
  checkTable(inner, rules);
  checkKeys(groupKeysOf(inner), rules, parse);
  return listOf(inner.expressions).map((item) => {
    const { value, alias } = unaliased(item);
    if (!countsRows(value) && !countsValues(value, rules.grammar, parse)) refuse(whyNotCount(value));
    return alias?.toLowerCase() ?? refuse('One of its counts has no name.');
  });
}

function checkTable(select: Fields, rules: GuardRules): void {
  const [kind, table] = open(onlySourceOf(select));
  if (kind !== 'table')
    refuse(kind === 'subquery' ? 'It counts over a subquery.' : 'It reads a table function.');
  allowOnly(table, ['name', 'schema', 'catalog']);
  const written = [table.catalog, table.schema, table.name]
    .flatMap((part) => fieldsOf(part).name ?? [])
    .join('.');
  if (dialectNamed(rules.grammar).names.fileNames?.test(written)) refuse('It reads a file, not a table.');
}

function checkKeys(keys: readonly unknown[], rules: GuardRules, parse: Parser): void {
  const ladders = ladderShapes(rules.grammar, parse);
  const identifiers = new Set(rules.identifiers.map((name) => name.toLowerCase()));
  for (const key of keys) {
    const names: string[] = [];
    if (!ladders.has(shapeOf(key, names)))
      refuse('It groups by an expression that is not a step of a ladder.');
    if (names.some((name) => ROW_IDENTIFIERS.test(name) || identifiers.has(name.toLowerCase())))
      refuse('It groups by a column that identifies a row or a person.');
  }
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

function countsRows(node: unknown): boolean {
  const [kind, fields] = open(node);
  return kind === 'count' && Object.keys(fields).join() === 'star';
}

function countsValues(node: unknown, grammar: string, parse: Parser): boolean {
  const [kind, fields] = open(node);
  return (
    kind === 'count' &&
    Object.keys(fields).sort().join() === 'distinct,this' &&
    isCountable(fields.this, grammar, parse)
  );
}

function whyNotCount(node: unknown): string {
  const [kind] = open(node);
  if (kind === 'column' || kind === 'star') return 'It selects a column, whose values could be a person.';
  if (kind.startsWith('window')) return 'It has a window function.';
  return 'It selects something other than COUNT(*) or COUNT(DISTINCT column).';
}

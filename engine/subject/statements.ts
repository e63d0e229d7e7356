import type { Dialect } from '@/engine/sql/dialects';
import type { Condition, Match, Operand, Pair } from './matches';
import { type Referrer, referrersOf, type Sharing } from './shared-rows';
import type { Headcount } from './shared-start';
import type { SqlTable } from './sql-table';
import { applySteps } from './steps';

const UNSHARED: Sharing = new Map();

/** A row that they share is theirs to see as well. */
export function selectStatement(condition: Condition): string {
  return `SELECT * FROM ${condition.table.name}\nWHERE ${whereOf(condition, 0, UNSHARED)}`;
}

export function deleteStatement(condition: Condition, sharing: Sharing, headcount?: Headcount): string {
  // None at all is a guest, or a person whose own row has been deleted already.
  const guards = headcount ? [`${countOf(headcount.match, headcount.table, [headcount.key], 0)} <= 1`] : [];
  return `DELETE FROM ${condition.table.name}\nWHERE ${whereOf(condition, 0, sharing, guards)}`;
}

/** Inside a subquery every column has its table's alias. A bare name that the table has lost would mean the outer row's, and match every row. */
const aliasAt = (depth: number): string => (depth === 0 ? '' : `t${depth}.`);
const indent = (sql: string): string => sql.replace(/^/gm, '  ');

function whereOf(condition: Condition, depth: number, sharing: Sharing, more: string[] = []): string {
  const theirs = ownershipOf(condition, depth, sharing);
  const guards = referrersOf(sharing, condition.table.asset)
    .map((referrer) => unusedBy(referrer, depth))
    .concat(more);
  return [guards.length > 0 && condition.fallback ? `(${theirs})` : theirs, ...guards].join('\nAND ');
}

/** No row of anybody else points to it. Their own do not count, whether or not they have been deleted yet. */
function unusedBy(referrer: Referrer, depth: number): string {
  const { table, theirs } = referrer;
  const [own, value] = sidesOf(referrer, table.dialect, depth);
  const ofOthers = theirs
    ? `\nAND CASE WHEN ${whereOf(theirs, depth + 1, UNSHARED)} THEN 1 ELSE 0 END = 0`
    : '';
  const query = `SELECT ${value} FROM ${table.name} t${depth + 1}\nWHERE ${value} IS NOT NULL${ofOthers}`;
  return `${own} NOT IN (\n${indent(query)})`;
}

function ownershipOf({ table, match, fallback }: Condition, depth: number, sharing: Sharing): string {
  const first = comparisonOf(match, table, depth, sharing);
  if (!fallback) return first;
  const second = comparisonOf(fallback, table, depth, sharing);
  // A row with somebody else's key is that person's, whatever address it has.
  return match.route.key.level === 'person'
    ? `${first}\nOR (${aliasAt(depth)}${match.column.name} IS NULL AND ${second})`
    : `${first}\nOR ${second}`;
}

function sidesOf(
  { column, value, formula }: Pair & Pick<Match, 'formula'>,
  dialect: Dialect,
  depth: number,
): [string, string] {
  const { parameter, textType } = dialect.writing;
  if (formula) return [aliasAt(depth) + column.name, applySteps(value.steps, formula(aliasAt(depth + 1)))];
  const types = [column, value].map((operand) => (operand.steps.length > 0 ? 'string' : operand.column.type));
  // Some engines compare a text with a number by making a number of it, so that every other word equals zero.
  const isAsText = types.includes('string') && types.some((type) => type !== 'string' && type !== 'unknown');
  const write = ({ column: { type }, name, steps }: Operand, at: number): string => {
    const sql = name === null ? parameter : aliasAt(at) + name;
    const isCast = (isAsText || steps.length > 0) && (name === null || type !== 'string');
    return applySteps(steps, isCast ? `CAST(${sql} AS ${textType})` : sql);
  };
  return [write(column, depth), write(value, depth + 1)];
}

/** How many people have the parameter's value. MySQL reads the table that it deletes from only through a derived one. */
function countOf(
  match: Match,
  { name, dialect }: SqlTable,
  tellers: readonly string[],
  depth: number,
): string {
  const people = `SELECT DISTINCT ${tellers.map((teller) => aliasAt(depth + 1) + teller).join(', ')} FROM ${name} t${depth + 1}`;
  const query = `${people}\nWHERE ${sidesOf(match, dialect, depth + 1).join(' = ')}`;
  return `(SELECT COUNT(*) FROM (\n${indent(query)}) g)`;
}

function comparisonOf(match: Match, table: SqlTable, depth: number, sharing: Sharing): string {
  const { bridge, route, parts, tellers } = match;
  const sides = [match, ...parts].map((pair) => sidesOf(pair, table.dialect, depth));
  const columns = sides.map(([column]) => column).join(', ');
  const own = parts.length > 0 ? `(${columns})` : columns;
  const wanted = sides.map(([, value]) => value).join(', ');
  if (tellers) return `${own} = ${wanted}\nAND ${countOf(match, table, tellers, depth)} = 1`;
  if (!bridge) return `${own} = ${wanted}`;

  const from = `FROM ${bridge.table.name} t${depth + 1}`;
  const theirs = whereOf(bridge, depth + 1, sharing);
  if (route.isUnique) return `${own} IN (\n${indent(`SELECT ${wanted} ${from}\nWHERE ${theirs}`)})`;
  // Only the values that no row of anybody else has.
  const flag = `CASE WHEN ${theirs} THEN 1 ELSE 0 END`;
  const aliases = sides.map((_, at) => `k${at || ''}`);
  const aliased = sides.map(([, value], at) => `${value} AS ${aliases[at]}`).join(', ');
  const grouped = aliases.map((alias) => `g.${alias}`).join(', ');
  // Not every engine takes a subquery inside an aggregate.
  const query = theirs.includes('\n')
    ? `SELECT ${grouped} FROM (\n${indent(`SELECT ${aliased}, ${flag} AS theirs\n${from}`)}) g\nGROUP BY ${grouped} HAVING MIN(g.theirs) = 1`
    : `SELECT ${wanted} ${from}\nGROUP BY ${wanted}\nHAVING MIN(${flag}) = 1`;
  return `${own} IN (\n${indent(query)})`;
}

import type { Dialect } from '@/engine/sql/dialects';
import type { Condition, Match, Operand, Pair } from './conditions';
import { applySteps } from './steps';

export function selectStatement(condition: Condition): string {
  return `SELECT * FROM ${condition.table.name}\nWHERE ${whereOf(condition, 0)}`;
}

export function deleteStatement(condition: Condition): string {
  return `DELETE FROM ${condition.table.name}\nWHERE ${whereOf(condition, 0)}`;
}

/** Inside a subquery every column has its table's alias. A bare name that the table has lost would mean the outer row's, and match every row. */
const aliasAt = (depth: number): string => (depth === 0 ? '' : `t${depth}.`);
const indent = (sql: string): string => sql.replace(/^/gm, '  ');

function whereOf({ table: { dialect }, match, fallback }: Condition, depth: number): string {
  const first = comparisonOf(match, dialect, depth);
  if (!fallback) return first;
  const second = comparisonOf(fallback, dialect, depth);
  // A row with somebody else's key is that person's, whatever address it has.
  return match.route.key.level === 'person'
    ? `${first}\nOR (${aliasAt(depth)}${match.column.name} IS NULL AND ${second})`
    : `${first}\nOR ${second}`;
}

function sidesOf({ column, value }: Pair, dialect: Dialect, depth: number): [string, string] {
  const { parameter, textType } = dialect.writing;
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

function comparisonOf(match: Match, dialect: Dialect, depth: number): string {
  const { bridge, route, parts } = match;
  const sides = [match, ...parts].map((pair) => sidesOf(pair, dialect, depth));
  const columns = sides.map(([column]) => column).join(', ');
  const own = parts.length > 0 ? `(${columns})` : columns;
  const wanted = sides.map(([, value]) => value).join(', ');
  if (!bridge) return `${own} = ${wanted}`;

  const from = `FROM ${bridge.table.name} t${depth + 1}`;
  const theirs = whereOf(bridge, depth + 1);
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

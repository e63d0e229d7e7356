import { LineamentError } from '@/engine/base/errors';
import { MERGED, type Step } from '@/engine/risk/ladders/steps';
import { dialectNamed } from '@/engine/sql/dialects';
import { quoted } from '@/engine/sql/quoting';
import type { TableColumn } from './describe-table';

/** The steps that a warehouse can take without anybody seeing a value. */
export type BlindStep = Exclude<Step, { kind: 'hierarchy' }>;

export type Source = Pick<TableColumn, 'name' | 'isText'>;

type ResultType = 'text' | 'whole' | 'decimal' | 'date';

/** Added to a quotient, since in floating point 0.3 / 0.1 is just under 3. */
const NUDGE = '0.000000001';

export function typeName(type: ResultType, grammar: string): string {
  const { textType, wholeType, decimalType } = dialectNamed(grammar).writing;
  return { text: textType, whole: wholeType, decimal: decimalType, date: 'DATE' }[type];
}

export function quote(name: string, grammar: string): string {
  const sql = quoted(name, grammar);
  if (sql === null)
    throw new LineamentError('bad-input', `The name ${JSON.stringify(name)} cannot be quoted safely in SQL.`);
  return sql;
}

/** Null where the column keeps its own type. */
export function resultTypeOf(step: BlindStep, { isText }: Source): ResultType | null {
  if (step.kind === 'keep') return isText ? 'text' : null;
  if (step.kind === 'band') return Number.isInteger(step.width) ? 'whole' : 'decimal';
  if (step.kind !== 'date') return 'text';
  return step.unit === 'day' || step.unit === 'month' ? 'date' : 'whole';
}

/** The start of a window over the rows that share these columns. */
export function partitionBy(columns: readonly string[], grammar: string): string {
  return `PARTITION BY ${columns.map(dialectNamed(grammar).writing.partitionKey).join(', ')}`;
}

/**
 * A quasi-identifier after a step. Spaces around a text mean nothing, and an empty one is null. Its collation is
 * set aside, since one that ignores case or accents would merge groups that differ.
 */
export function stepSql(step: Exclude<BlindStep, { kind: 'drop' }>, source: Source, grammar: string): string {
  const column = quote(source.name, grammar);
  const { substring, exactText, divisor, dayOf, monthOf, yearOf } = dialectNamed(grammar).writing;
  const cast = (sql: string, type: ResultType): string => `CAST(${sql} AS ${typeName(type, grammar)})`;
  const text = `NULLIF(TRIM(${exactText(cast(column, 'text'))}), '')`;
  const band = (sql: string, width: number): string =>
    `FLOOR(${sql} / ${Number.isInteger(width) ? divisor(width) : `${width} + ${NUDGE}`}) * ${width}`;
  switch (step.kind) {
    case 'keep':
      return source.isText ? text : column;
    case 'prefix':
      return `${substring}(${text}, 1, ${step.length})`;
    case 'rare':
      // By a number of rows and not a share, since a window over the whole table would run on one machine.
      return `CASE WHEN COUNT(*) OVER (${partitionBy([text], grammar)}) < ${step.minRows} THEN '${MERGED}' ELSE ${text} END`;
    case 'band':
      return cast(band(column, step.width), resultTypeOf(step, source) ?? 'whole');
    case 'date':
      if (step.unit === 'day') return dayOf(column);
      if (step.unit === 'month') return monthOf(column);
      return cast(step.unit === 'year' ? yearOf(column) : band(yearOf(column), 10), 'whole');
  }
}

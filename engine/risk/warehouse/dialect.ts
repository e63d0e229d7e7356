import { LineamentError } from '@/engine/base/errors';
import { BLANK_WORDS } from '@/engine/risk/columns/blanks';
import type { Form } from '@/engine/risk/columns/shapes';
import type { Step } from '@/engine/risk/ladders/steps';
import { dialectNamed } from '@/engine/sql/dialects';
import { quoted } from '@/engine/sql/quoting';

/** The steps that a warehouse can take without anybody seeing a value. */
export type BlindStep = Exclude<Step, { kind: 'rare' | 'hierarchy' }>;

type ResultType = 'text' | 'whole' | 'decimal' | 'date';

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
export function resultTypeOf(step: BlindStep): ResultType | null {
  if (step.kind === 'keep') return null;
  if (step.kind === 'band') return Number.isInteger(step.width) ? 'whole' : 'decimal';
  if (step.kind !== 'date') return 'text';
  return step.unit === 'day' || step.unit === 'month' ? 'date' : 'whole';
}

/** A step over a quoted column. The guard admits these expressions and no others. */
export function stepSql(step: Exclude<BlindStep, { kind: 'drop' }>, column: string, grammar: string): string {
  const { substring, dayOf, monthOf, yearOf } = dialectNamed(grammar).writing;
  const cast = (sql: string, type: ResultType): string => `CAST(${sql} AS ${typeName(type, grammar)})`;
  // With a decimal point, since some dialects divide whole numbers to a whole number, towards zero.
  const band = (sql: string, width: number): string =>
    `FLOOR(${sql} / ${Number.isInteger(width) ? `${width}.0` : width}) * ${width}`;
  switch (step.kind) {
    case 'keep':
      return column;
    case 'prefix':
      return `${substring}(${cast(column, 'text')}, 1, ${step.length})`;
    case 'band':
      return cast(band(column, step.width), resultTypeOf(step) ?? 'whole');
    case 'date':
      if (step.unit === 'day') return dayOf(column);
      if (step.unit === 'month') return monthOf(column);
      return cast(step.unit === 'year' ? yearOf(column) : band(yearOf(column), 10), 'whole');
  }
}

/** A sensitive column's value, with one spelling for each and null for a blank. The guard admits this too. */
export function secretSql(column: string, form: Form, grammar: string): string {
  if (form === 'number' || form === 'date') return column;
  const lowered = `LOWER(CAST(${column} AS ${typeName('text', grammar)}))`;
  const folded = [...' .-/_'].reduce((sql, mark) => `REPLACE(${sql}, '${mark}', '')`, lowered);
  return `CASE WHEN ${folded} IN (${['', ...BLANK_WORDS].map((word) => `'${word}'`).join(', ')}) THEN NULL ELSE ${folded} END`;
}

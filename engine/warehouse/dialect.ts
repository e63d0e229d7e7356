import { LineamentError } from '@/engine/errors';
import type { Step } from '@/engine/measure/ladders/steps';
import { quoted } from '@/engine/sql/quoting';

/** The steps that a warehouse can take without anybody seeing a value. */
export type BlindStep = Exclude<Step, { kind: 'rare' | 'hierarchy' }>;

type ResultType = 'text' | 'whole' | 'decimal' | 'date';

const TYPE_NAMES: Record<ResultType, [usual: string, ...others: [RegExp, string][]]> = {
  text: [
    'VARCHAR',
    [/^(bigquery|spark|databricks|hive|clickhouse)$/, 'STRING'],
    [/^mysql$/, 'CHAR'],
    [/^(oracle|teradata|tsql)$/, 'VARCHAR(255)'],
  ],
  whole: ['BIGINT', [/^bigquery$/, 'INT64'], [/^mysql$/, 'SIGNED'], [/^oracle$/, 'NUMBER(19)']],
  decimal: ['DECIMAL(18, 4)', [/^bigquery$/, 'NUMERIC']],
  date: ['DATE'],
};

export function typeName(type: ResultType, grammar: string): string {
  const [usual, ...others] = TYPE_NAMES[type];
  return others.find(([pattern]) => pattern.test(grammar))?.[1] ?? usual;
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
  const cast = (sql: string, type: ResultType): string => `CAST(${sql} AS ${typeName(type, grammar)})`;
  // With a decimal point, since some dialects divide whole numbers to a whole number, towards zero.
  const band = (sql: string, width: number): string =>
    `FLOOR(${sql} / ${Number.isInteger(width) ? `${width}.0` : width}) * ${width}`;
  switch (step.kind) {
    case 'keep':
      return column;
    case 'prefix':
      return `${grammar === 'tsql' ? 'SUBSTRING' : 'SUBSTR'}(${cast(column, 'text')}, 1, ${step.length})`;
    case 'band':
      return cast(band(column, step.width), resultTypeOf(step) ?? 'whole');
    case 'date':
      if (step.unit === 'day') return grammar === 'sqlite' ? `DATE(${column})` : cast(column, 'date');
      if (step.unit === 'month') return monthOf(column, grammar);
      return cast(
        step.unit === 'year' ? yearOf(column, grammar) : band(yearOf(column, grammar), 10),
        'whole',
      );
  }
}

function yearOf(column: string, grammar: string): string {
  if (grammar === 'sqlite') return `STRFTIME('%Y', ${column})`;
  return grammar === 'tsql' ? `YEAR(${column})` : `EXTRACT(YEAR FROM ${column})`;
}

function monthOf(column: string, grammar: string): string {
  switch (grammar) {
    case 'bigquery':
      return `DATE_TRUNC(CAST(${column} AS DATE), MONTH)`;
    case 'mysql':
      return `CAST(DATE_FORMAT(${column}, '%Y-%m-01') AS DATE)`;
    case 'tsql':
      return `CAST(DATETRUNC(MONTH, ${column}) AS DATE)`;
    case 'sqlite':
      return `DATE(${column}, 'start of month')`;
    case 'oracle':
    case 'teradata':
    case 'hive':
      return `CAST(TRUNC(${column}, 'MM') AS DATE)`;
    default:
      return `CAST(DATE_TRUNC('month', ${column}) AS DATE)`;
  }
}

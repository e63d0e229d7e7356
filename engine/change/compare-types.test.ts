import { expect, test } from 'vitest';
import { compareTypes } from './compare-types';

const verdictOf = (grammar, from, to) =>
  compareTypes({ nativeType: from, type: 'unknown' }, { nativeType: to, type: 'unknown' }, grammar).verdict;

test.each([
  ['generic', 'INTEGER', 'int4'],
  ['generic', 'character varying(20)', 'VARCHAR(20)'],
  ['generic', 'numeric(10, 2)', 'DECIMAL(precision=10, scale=2)'],
  ['generic', 'bool', 'BOOLEAN'],
  ['generic', 'string', 'TEXT'],
  ['postgresql', 'timestamptz', 'timestamp(6) with time zone'],
  ['postgresql', 'timestamptz', 'TIMESTAMP(timezone=True)'],
  ['postgresql', 'timestamp', 'TIMESTAMP WITHOUT TIME ZONE'],
  ['postgresql', 'float', 'double precision'],
  ['postgresql', 'int8', 'bigint'],
  ['snowflake', 'BIGINT', 'SMALLINT'],
  ['snowflake', 'NUMBER', 'NUMBER(38,0)'],
  ['snowflake', 'TEXT', 'VARCHAR(16777216)'],
  ['snowflake', 'TIMESTAMP_LTZ', 'TIMESTAMP_TZ(9)'],
  ['bigquery', 'INT64', 'INTEGER'],
  ['bigquery', 'FLOAT64', 'FLOAT'],
  ['mysql', 'int(11)', 'int(4)'],
  ['mysql', 'varchar(9) COLLATE utf8mb4_bin', 'VARCHAR(9)'],
  ['clickhouse', 'LowCardinality(Nullable(String))', 'String'],
  ['trino', 'ARRAY(VARCHAR(length=5))', 'array<varchar(5)>'],
])('in %s, %s is %s', (grammar, a, b) => {
  expect([verdictOf(grammar, a, b), verdictOf(grammar, b, a)]).toEqual(['same', 'same']);
});

test.each([
  ['generic', 'varchar(3)', 'varchar(4)'],
  ['generic', 'varchar(255)', 'text'],
  ['generic', 'smallint', 'bigint'],
  ['generic', 'int', 'decimal(10,0)'],
  ['generic', 'decimal(9,0)', 'int'],
  ['generic', 'decimal(10,2)', 'decimal(12,4)'],
  ['generic', 'int', 'double'],
  ['generic', 'real', 'double'],
  ['generic', 'date', 'timestamp'],
  ['generic', 'timestamp(3)', 'timestamp(6)'],
  ['generic', 'timestamp', 'timestamp with time zone'],
  ['generic', 'array<int>', 'array<bigint>'],
  ['postgresql', 'numeric(10,2)', 'numeric'],
  ['postgresql', 'varchar(3)[]', 'text[]'],
  ['snowflake', 'TIMESTAMP_NTZ', 'TIMESTAMP_LTZ'],
  ['bigquery', 'DATETIME', 'TIMESTAMP'],
  ['bigquery', 'NUMERIC', 'BIGNUMERIC'],
  ['tsql', 'nvarchar(50)', 'nvarchar(max)'],
  ['mysql', 'text', 'longtext'],
  ['clickhouse', 'Int8', 'Int32'],
])('in %s, %s widens to %s, and the reverse narrows', (grammar, a, b) => {
  expect([verdictOf(grammar, a, b), verdictOf(grammar, b, a)]).toEqual(['widens', 'narrows']);
});

test.each([
  ['generic', 'decimal(10,2)', 'bigint'],
  ['generic', 'decimal(10,2)', 'decimal(10,4)'],
  ['generic', 'bigint', 'double'],
  ['mysql', 'int', 'int unsigned'],
])('in %s, %s and %s each hold what the other cannot', (grammar, a, b) => {
  expect([verdictOf(grammar, a, b), verdictOf(grammar, b, a)]).toEqual(['narrows', 'narrows']);
});

test.each([
  ['generic', 'int', 'varchar(40)', 'changes-family'],
  ['generic', 'timestamp', 'time', 'changes-family'],
  ['generic', 'struct<a:int>', 'string', 'changes-family'],
  ['generic', 'geometry', 'point', 'unknown'],
  ['generic', 'decimal(10,2)', 'DECIMAL()', 'unknown'],
  ['snowflake', 'NUMBER(10,2)', 'NUMBER', 'unknown'],
  ['mysql', 'VARCHAR', 'VARCHAR(20)', 'unknown'],
])('in %s, %s to %s is %s', (grammar, from, to, verdict) => {
  expect(verdictOf(grammar, from, to)).toBe(verdict);
});

test("DataHub's classes decide where the native types cannot be read", () => {
  expect(
    compareTypes(
      { nativeType: 'WDC_INT', type: 'number' },
      { nativeType: 'WSTR', type: 'string' },
      'generic',
    ),
  ).toEqual({ verdict: 'changes-family', harm: 'readers that expect a number get text' });
});

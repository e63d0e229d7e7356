import { decomposeAccents } from './accents';
import { defineDialect, numbersTo } from './generic';

export const BIGQUERY = defineDialect({
  grammar: 'bigquery',
  platforms: ['bigquery'],
  text: {
    nameMarks: '@',
    nameQuotes: ['`'],
    lineComments: ['--', '#'],
    hasBackslashEscapes: true,
    otherStrings: [String.raw`[rRbB]{0,2}(?<fence>'{3}|"{3})(?:\\[^]|[^\\])*?\k<fence>`],
  },
  names: {
    castKeepsName: false,
    aliases: 'nowhere',
    groupsByAlias: true,
    pseudoColumns: [
      '_table_suffix',
      '_partitiontime',
      '_partitiondate',
      '_file_name',
      '_dbt_max_partition',
      'current_datetime',
    ],
    unitsGo: 'last',
    unnestsByPath: true,
    hasValueTables: true,
    pivotNames: 'measure-first',
    shardSuffix: /_(\d{8}|\d*\*)$/,
  },
  types: {
    bareDecimal: [38, 9],
    isBareDecimalSure: true,
    onlyInteger: 'int64',
    doubles: 'all',
    isTimestampZoned: true,
  },
  writing: {
    withoutAccents: decomposeAccents,
    parameter: '@person',
    canEscapeQuote: false,
    starExclude: 'except',
    hasStarReplace: true,
    textType: 'STRING',
    wholeType: 'INT64',
    decimalType: 'NUMERIC',
    exactText: (text) => `COLLATE(${text}, '')`,
    numbersTable: (last, alias, column) =>
      `(SELECT ${column} FROM UNNEST([${numbersTo(last).join(', ')}]) AS ${column}) ${alias}`,
    // It refuses to partition by a FLOAT64, such as a latitude.
    partitionKey: (column) => `CAST(${column} AS STRING)`,
    monthOf: (column) => `DATE_TRUNC(CAST(${column} AS DATE), MONTH)`,
    retype: (column, type) => `ALTER COLUMN ${column} SET DATA TYPE ${type}`,
    retypes: 'text-and-numbers',
  },
});

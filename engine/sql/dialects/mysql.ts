import { defineDialect, numbersTo } from './generic';

export const MYSQL = defineDialect({
  grammar: 'mysql',
  platforms: ['mysql', 'mariadb'],
  text: {
    nameMarks: '$@',
    nameQuotes: ['`'],
    lineComments: [String.raw`--(?=\s|$)`, '#'],
    hasBackslashEscapes: true,
  },
  names: {
    allowsUngrouped: true,
    aliases: 'nowhere',
    pseudoColumns: ['utc_date', 'utc_time', 'utc_timestamp'],
    dummyTable: 'dual',
    convertsValueFirst: true,
  },
  scripts: { choosesDelimiter: true, updatesAnyJoinedTable: true, createsByName: true },
  types: {
    bareDecimal: [10, 0],
    hasSizedText: true,
    needsVarcharLength: true,
    secondDigits: 0,
    isTimestampZoned: true,
  },
  writing: {
    withoutAccents: (text) => `REPLACE(${text}, 'ı', 'i') COLLATE utf8mb4_unicode_520_ci`,
    parameter: '@person',
    nameParts: 2,
    ddlNameParts: 2,
    textType: 'CHAR',
    wholeType: 'SIGNED',
    character: 'CHAR',
    // Converted first, since a collation belongs to one character set.
    exactText: (text) => `CONVERT(${text} USING utf8mb4) COLLATE utf8mb4_bin`,
    // MySQL and MariaDB write VALUES differently.
    numbersTable: (last, alias, column) =>
      `(${numbersTo(last)
        .map((number) => `SELECT ${number} AS ${column}`)
        .join(' UNION ALL ')}) ${alias}`,
    // A quotient of decimals is rounded to four more digits, so 99999 / 100000.0 is 1.
    divisor: (whole) => `${whole}E0`,
    monthOf: (column) => `CAST(DATE_FORMAT(${column}, '%Y-%m-01') AS DATE)`,
    retype: (column, type) => `MODIFY COLUMN ${column} ${type}`,
  },
});

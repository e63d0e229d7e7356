import { defineDialect } from './generic';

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
    parameter: '@person',
    nameParts: 2,
    ddlNameParts: 2,
    textType: 'CHAR',
    wholeType: 'SIGNED',
    monthOf: (column) => `CAST(DATE_FORMAT(${column}, '%Y-%m-01') AS DATE)`,
    retype: (column, type) => `MODIFY COLUMN ${column} ${type}`,
  },
});

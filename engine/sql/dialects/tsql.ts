import { defineDialect } from './generic';

export const TSQL = defineDialect({
  grammar: 'tsql',
  platforms: ['mssql', 'sqlserver'],
  text: { nameMarks: '$@#', nameQuotes: ['[', '"'], hasNestedComments: true, misreadForms: ['bare-hints'] },
  names: {
    aliases: 'nowhere',
    pseudoColumns: ['user', 'system_user'],
    defaultSchema: 'dbo',
    usesSchema: false,
    hasEqualsAlias: true,
    recursesUnasked: true,
  },
  scripts: { splitsOnKeywords: true, skipsGeneratedColumns: true },
  types: {
    bareDecimal: [18, 0],
    synonyms: { tinyint: 'utinyint' },
    doubles: 'float',
    needsVarcharLength: true,
    secondDigits: 7,
    datetimeDigits: 3,
  },
  writing: {
    replaceMatches: null,
    exactText: (text) => `${text} COLLATE Latin1_General_BIN2`,
    parameter: '@person',
    ddlNameParts: 2,
    textType: 'VARCHAR(255)',
    substring: 'SUBSTRING',
    character: 'CHAR',
    monthOf: (column) => `CAST(DATETRUNC(MONTH, ${column}) AS DATE)`,
    yearOf: (column) => `YEAR(${column})`,
    createView: 'CREATE OR ALTER VIEW',
    addColumn: (column, type) => `ADD ${column} ${type}`,
    retype: (column, type) => `ALTER COLUMN ${column} ${type}`,
  },
});

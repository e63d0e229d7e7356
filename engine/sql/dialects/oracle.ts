import { defineDialect } from './generic';

export const ORACLE = defineDialect({
  grammar: 'oracle',
  platforms: ['oracle'],
  folding: 'upper',
  text: {
    nameMarks: '$#',
    nameQuotes: ['"'],
    otherStrings: [
      String.raw`[nN]?[qQ]'(?:\[[^]*?\]|\{[^]*?\}|\([^]*?\)|<[^]*?>|(?<fence>[^\s\[{(<])[^]*?\k<fence>)'`,
    ],
  },
  names: {
    aliases: 'nowhere',
    nestsAggregates: true,
    pseudoColumns: [
      'user',
      'uid',
      'sysdate',
      'systimestamp',
      'rownum',
      'rowid',
      'ora_rowscn',
      'sqlerrm',
      'sqlcode',
    ],
    dummyTable: 'dual',
    recursesUnasked: true,
  },
  scripts: { hasDeclareSections: true },
  types: { bareDecimal: [Infinity, Infinity], doubles: 'float', needsVarcharLength: true },
  writing: {
    nameParts: 2,
    ddlNameParts: 2,
    textType: 'VARCHAR(255)',
    wholeType: 'NUMBER(19)',
    monthOf: (column) => `CAST(TRUNC(${column}, 'MM') AS DATE)`,
    addColumn: (column, type) => `ADD ${column} ${type}`,
    retype: (column, type) => `MODIFY ${column} ${type}`,
  },
});

import { defineDialect } from './generic';

export const HIVE = defineDialect({
  grammar: 'hive',
  platforms: ['hive'],
  text: { nameQuotes: ['`'], hasBackslashEscapes: true },
  names: { aliases: 'nowhere', hasPatternNames: true, pseudoColumns: ['grouping__id', 'input__file__name'] },
  scripts: { appendsPartitions: true },
  types: { bareDecimal: [10, 0] },
  writing: {
    nameParts: 2,
    ddlNameParts: 2,
    textType: 'STRING',
    monthOf: (column) => `CAST(TRUNC(${column}, 'MM') AS DATE)`,
    addColumn: (column, type) => `ADD COLUMNS (${column} ${type})`,
  },
});

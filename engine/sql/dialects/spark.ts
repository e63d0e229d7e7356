import { defineDialect } from './generic';

export const SPARK = defineDialect({
  grammar: 'spark',
  platforms: ['spark'],
  text: { nameQuotes: ['`'], hasNestedComments: true, hasBackslashEscapes: true },
  names: { hasPatternNames: true, pseudoColumns: ['_metadata'] },
  scripts: { appendsPartitions: true },
  types: { bareDecimal: [10, 0], isTimestampZoned: true },
  writing: { textType: 'STRING', addColumn: (column, type) => `ADD COLUMNS (${column} ${type})` },
});

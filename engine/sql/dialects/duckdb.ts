import { translateAccents } from './accents';
import { DOLLAR_STRING, defineDialect, ESCAPE_STRING, TAGGED_STRING } from './generic';

export const DUCKDB = defineDialect({
  grammar: 'duckdb',
  platforms: ['duckdb'],
  text: {
    nameQuotes: ['"'],
    hasNestedComments: true,
    misreadForms: ['slices'],
    otherStrings: [DOLLAR_STRING, TAGGED_STRING, ESCAPE_STRING],
  },
  names: {
    castKeepsName: false,
    pseudoColumns: ['rowid'],
    positionMark: '#',
    firstValuesColumn: 0,
    checksUnreadCtes: false,
    movesUsingKeysFirst: false,
    renamesDuplicates: true,
    repeatsOverColumns: true,
    chainsFunctions: true,
    fileNames: /:\/\/|\.(csv|tsv|parquet|json|jsonl|ndjson|xlsx|gz|zst|db|duckdb)$/i,
  },
  types: { equatesTextWithAnyType: true, bareDecimal: [18, 3] },
  writing: {
    // TRANSLATE builds its table anew for each row, so ASCII goes round it.
    withoutAccents: (text) =>
      `CASE WHEN STRLEN(${text}) = LENGTH(${text}) THEN ${text} ELSE ${translateAccents(`NFC_NORMALIZE(${text})`)} END`,
    replaceMatches: (text, pattern, by) => `REGEXP_REPLACE(${text}, ${pattern}, ${by}, 'g')`,
    exactText: (text) => `${text} COLLATE "C"`,
    parameter: '$1',
    starExclude: 'exclude',
    hasStarRename: true,
    hasStarReplace: true,
    retype: (column, type) => `ALTER COLUMN ${column} TYPE ${type} USING CAST(${column} AS ${type})`,
  },
});

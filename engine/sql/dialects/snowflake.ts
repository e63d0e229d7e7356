import { DOLLAR_STRING, defineDialect } from './generic';

export const SNOWFLAKE = defineDialect({
  grammar: 'snowflake',
  platforms: ['snowflake'],
  folding: 'upper',
  text: {
    nameQuotes: ['"'],
    lineComments: ['--', '(?<!:)//'],
    hasBackslashEscapes: true,
    otherStrings: [DOLLAR_STRING],
  },
  names: {
    castKeepsName: false,
    countsCompleteRows: true,
    pseudoColumns: ['sqlrowcount', 'sqlerrm', 'sqlcode'],
    dummyTable: 'dual',
    usesSchema: false,
    positionMark: '$',
    recursesUnasked: true,
    pivotNames: 'quoted-value',
  },
  scripts: { hasDeclareSections: true },
  types: {
    equatesTextWithAnyType: true,
    bareDecimal: [38, 0],
    onlyInteger: 'decimal',
    doubles: 'all',
    maxTextLength: 16_777_216,
    secondDigits: 9,
  },
  writing: {
    exactText: (text) => `COLLATE(${text}, '')`,
    starExclude: 'exclude',
    hasStarRename: true,
    hasStarReplace: true,
    retype: (column, type) => `ALTER COLUMN ${column} SET DATA TYPE ${type}`,
    retypes: 'text-and-numbers',
  },
});

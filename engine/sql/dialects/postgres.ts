import { decomposeAndLower } from './accents';
import { DOLLAR_STRING, defineDialect, ESCAPE_STRING, TAGGED_STRING } from './generic';

export const POSTGRES = defineDialect({
  grammar: 'postgresql',
  platforms: ['postgres'],
  folding: 'lower',
  text: {
    nameQuotes: ['"'],
    hasNestedComments: true,
    misreadForms: ['slices'],
    otherStrings: [DOLLAR_STRING, TAGGED_STRING, ESCAPE_STRING],
  },
  names: { aliases: 'nowhere', pseudoColumns: ['user', 'ctid', 'xmin', 'xmax', 'tableoid'] },
  scripts: { hasDeclareSections: true },
  types: { bareDecimal: [Infinity, Infinity], doubles: 'float' },
  writing: {
    withoutAccents: decomposeAndLower,
    replaceMatches: (text, pattern, by) => `REGEXP_REPLACE(${text}, ${pattern}, ${by}, 'g')`,
    exactText: (text) => `${text} COLLATE "C"`,
    parameter: '$1',
    ddlNameParts: 2,
    retype: (column, type) => `ALTER COLUMN ${column} TYPE ${type} USING CAST(${column} AS ${type})`,
  },
});

import { DOLLAR_STRING, defineDialect, TAGGED_STRING } from './generic';

export const REDSHIFT = defineDialect({
  grammar: 'redshift',
  platforms: ['redshift'],
  text: {
    nameMarks: '$#',
    nameQuotes: ['"'],
    hasBackslashEscapes: true,
    otherStrings: [DOLLAR_STRING, TAGGED_STRING],
  },
  names: { pseudoColumns: ['user', 'sysdate', 'current_user_id'], unnestsByPath: true },
  scripts: { hasDeclareSections: true },
  types: { bareDecimal: [18, 0], doubles: 'float', maxTextLength: 65_535, needsVarcharLength: true },
  writing: {
    parameter: '$1',
    ddlNameParts: 2,
    retype: (column, type) => `ALTER COLUMN ${column} TYPE ${type}`,
    retypes: 'text',
  },
});

import { defineDialect } from './generic';

export const SQLITE = defineDialect({
  grammar: 'sqlite',
  platforms: ['sqlite'],
  text: { nameQuotes: ['"', '`', '['] },
  names: { allowsUngrouped: true, pseudoColumns: ['rowid'], recursesUnasked: true },
  types: { doubles: 'all' },
  writing: {
    replaceMatches: null,
    nameParts: 1,
    ddlNameParts: 1,
    character: 'CHAR',
    dayOf: (column) => `DATE(${column})`,
    monthOf: (column) => `DATE(${column}, 'start of month')`,
    yearOf: (column) => `STRFTIME('%Y', ${column})`,
  },
});

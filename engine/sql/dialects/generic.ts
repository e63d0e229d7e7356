import { translateAccents } from './accents';
import type { Dialect } from './dialect';

export const DOLLAR_STRING = String.raw`\$\$[^]*?\$\$`;
export const TAGGED_STRING = String.raw`\$(?<tag>[A-Za-z_]\w*)\$[^]*?\$\k<tag>\$`;
export const ESCAPE_STRING = String.raw`[eE]'(?:[^'\\]|\\[^]|'')*'`;

export const numbersTo = (last: number): number[] => Array.from({ length: last }, (_, at) => at + 1);

/** What is assumed of a platform that has no record. */
export const GENERIC: Dialect = {
  grammar: 'generic',
  platforms: [],
  folding: 'none',
  text: {
    nameQuotes: ['"', '`'],
    nameMarks: '$',
    lineComments: ['--'],
    hasNestedComments: false,
    hasBackslashEscapes: false,
    otherStrings: [],
    misreadForms: [],
  },
  names: {
    aliases: 'later-items',
    groupsByAlias: false,
    pseudoColumns: [],
    dummyTable: null,
    hasEqualsAlias: false,
    unitsGo: 'first',
    convertsValueFirst: false,
    defaultSchema: 'public',
    positionMark: null,
    firstValuesColumn: 1,
    recursesUnasked: false,
    checksUnreadCtes: true,
    movesUsingKeysFirst: true,
    renamesDuplicates: false,
    allowsUngrouped: false,
    nestsAggregates: false,
    countsCompleteRows: false,
    castKeepsName: true,
    unnestsByPath: false,
    hasValueTables: false,
    repeatsOverColumns: false,
    hasPatternNames: false,
    chainsFunctions: false,
    fileNames: null,
    pivotNames: 'value-first',
    searchesTablesByName: false,
    usesSchema: true,
    lookupFunctions: null,
    shardSuffix: null,
  },
  scripts: {
    splitsOnKeywords: false,
    hasDeclareSections: false,
    choosesDelimiter: false,
    updatesAnyJoinedTable: false,
    createsByName: false,
    appendsPartitions: false,
    skipsGeneratedColumns: false,
  },
  types: {
    bareDecimal: null,
    isBareDecimalSure: false,
    onlyInteger: null,
    synonyms: {},
    doubles: 'none',
    maxTextLength: Infinity,
    hasSizedText: false,
    needsVarcharLength: false,
    secondDigits: 6,
    datetimeDigits: null,
    isTimestampZoned: false,
    equatesTextWithAnyType: false,
  },
  writing: {
    nameParts: 3,
    ddlNameParts: 3,
    canEscapeQuote: true,
    parameter: ':person',
    starExclude: null,
    hasStarRename: false,
    hasStarReplace: false,
    textType: 'VARCHAR',
    wholeType: 'BIGINT',
    decimalType: 'DECIMAL(25, 6)',
    substring: 'SUBSTR',
    character: 'CHR',
    exactText: (text) => text,
    withoutAccents: translateAccents,
    replaceMatches: (text, pattern, by) => `REGEXP_REPLACE(${text}, ${pattern}, ${by})`,
    numbersTable: (last, alias, column) =>
      `(VALUES (${numbersTo(last).join('), (')})) AS ${alias} (${column})`,
    // With a decimal point, since some dialects divide whole numbers to a whole number, towards zero.
    divisor: (whole) => `${whole}.0`,
    partitionKey: (column) => column,
    dayOf: (column) => `CAST(${column} AS DATE)`,
    monthOf: (column) => `CAST(DATE_TRUNC('month', ${column}) AS DATE)`,
    yearOf: (column) => `EXTRACT(YEAR FROM ${column})`,
    createView: 'CREATE VIEW',
    hasUpdate: true,
    addColumn: (column, type) => `ADD COLUMN ${column} ${type}`,
    retype: null,
    retypes: 'any',
  },
};

type Group = 'text' | 'names' | 'scripts' | 'types' | 'writing';
type Differences = Pick<Dialect, 'grammar' | 'platforms'> &
  Partial<Pick<Dialect, 'folding'>> & { [Name in Group]?: Partial<Dialect[Name]> };

/** A dialect, as its differences from the one that it is most like. */
export function defineDialect(own: Differences, base: Dialect = GENERIC): Dialect {
  return {
    ...base,
    ...own,
    text: { ...base.text, ...own.text },
    names: { ...base.names, ...own.names },
    scripts: { ...base.scripts, ...own.scripts },
    types: { ...base.types, ...own.types },
    writing: { ...base.writing, ...own.writing },
  };
}

/** Everything that differs between warehouses. Each has one record, in a file of its own. */
export interface Dialect {
  /** The parser's name for it. */
  grammar: string;
  /** The DataHub platforms and dbt adapters that speak it. */
  platforms: readonly string[];
  /** How an unquoted name is stored. With `none`, even quoted names ignore case. */
  folding: 'upper' | 'lower' | 'none';
  text: TextRules;
  names: NameRules;
  scripts: ScriptRules;
  types: TypeRules;
  writing: WritingRules;
}

/** How text falls into tokens. */
export interface TextRules {
  /** What opens a quoted name. Beside a backtick, a double quote opens a string, unless it is listed. */
  nameQuotes: readonly [usual: '"' | '`' | '[', ...others: string[]];
  /** What an unquoted name may hold besides letters, digits and underscores. */
  nameMarks: string;
  /** Patterns for what starts a comment that runs to the end of the line. */
  lineComments: readonly string[];
  hasNestedComments: boolean;
  hasBackslashEscapes: boolean;
  /** Patterns for its other kinds of string. */
  otherStrings: readonly string[];
  /** Its forms that the parser would misread, which `parse/prepare.ts` rewords first. */
  misreadForms: readonly ('bare-hints' | 'slices' | 'streams' | 'transformers')[];
}

/** What a name in a query means. */
export interface NameRules {
  /** Where a select's aliases can be used, besides the clauses that follow WHERE. */
  aliases: 'nowhere' | 'later-items' | 'everywhere';
  /** Whether GROUP BY and HAVING take an alias before a column of the same name. */
  groupsByAlias: boolean;
  /** Words that parse as columns and are none. */
  pseudoColumns: readonly string[];
  /** A table of one row, for a select that needs none. */
  dummyTable: string | null;
  /** `select total = a + b` names its output. */
  hasEqualsAlias: boolean;
  /** `datediff(day, a, b)`, or `date_diff(b, a, day)`. */
  unitsGo: 'first' | 'last';
  /** `convert(a, char)`, and not `convert(char, a)`. */
  convertsValueFirst: boolean;
  /** The schema that `db..t` means. */
  defaultSchema: string;
  /** What a column's number follows, as in `$1`. */
  positionMark: string | null;
  /** The number in the name of the first column of VALUES: `col0` or `column1`. */
  firstValuesColumn: 0 | 1;
  recursesUnasked: boolean;
  checksUnreadCtes: boolean;
  movesUsingKeysFirst: boolean;
  /** A subquery may yield two columns of one name, of which the first keeps it. */
  renamesDuplicates: boolean;
  /** A select may have a column that its GROUP BY lacks. */
  allowsUngrouped: boolean;
  /** `max(count(*))` is the largest group's size. */
  nestsAggregates: boolean;
  /** `count(t.*)` leaves out a row with a NULL in any column. */
  countsCompleteRows: boolean;
  /** A cast with no alias is named after its column. */
  castKeepsName: boolean;
  /** `from orders o, o.items` unnests an array. */
  unnestsByPath: boolean;
  /** A table's alias is its row and an unnested struct's fields are columns, whatever else is in scope. */
  hasValueTables: boolean;
  /** `f(COLUMNS(...))` is one output for each column, not one call with them all. */
  repeatsOverColumns: boolean;
  /** A quoted name in a select list may be a regular expression. */
  hasPatternNames: boolean;
  /** `a.lower()` is `lower(a)`. */
  chainsFunctions: boolean;
  /** The names of tables that it takes for files, and reads. */
  fileNames: RegExp | null;
  /** How PIVOT names a column: `x_total`, `total_x` or `'x'_total`. */
  pivotNames: 'value-first' | 'measure-first' | 'quoted-value';
  /** `a IN t` reads the table t. */
  searchesTablesByName: boolean;
  /** `USE x` chooses a schema, and not a database. */
  usesSchema: boolean;
  /** Functions that read a table which their first argument names, and its columns in their second. */
  lookupFunctions: RegExp | null;
  /** The end of a table's name that DataHub leaves out. */
  shardSuffix: RegExp | null;
}

export interface ScriptRules {
  /** Statements need no semicolon, and IF needs no THEN. */
  splitsOnKeywords: boolean;
  /** DECLARE opens a section that lasts until BEGIN. */
  hasDeclareSections: boolean;
  /** `DELIMITER $$` changes what ends a statement, and a comment that starts with `!` is run. */
  choosesDelimiter: boolean;
  /** `update a join b set x = 1` may write to either table. */
  updatesAnyJoinedTable: boolean;
  /** The columns that CREATE TABLE lists are matched to its query's by name. */
  createsByName: boolean;
  /** The columns that `PARTITION (day)` names follow those that an INSERT lists. */
  appendsPartitions: boolean;
  /** An INSERT with no list leaves out identity and computed columns. */
  skipsGeneratedColumns: boolean;
}

/** What a type's name means, where that is not the same everywhere. */
export interface TypeRules {
  /** A decimal with no arguments, as precision and scale. */
  bareDecimal: readonly [number, number] | null;
  /** dbt's catalog says NUMBER for every Snowflake decimal, so the default is not always the truth. */
  isBareDecimalSure: boolean;
  /** The one integer type that stands behind all of the names. */
  onlyInteger: 'decimal' | 'int64' | null;
  /** Names that mean something else here, with the usual name for it. */
  synonyms: Readonly<Record<string, string>>;
  /** Which floating-point names have double precision, besides DOUBLE. */
  doubles: 'none' | 'float' | 'all';
  maxTextLength: number;
  /** TINYTEXT, TEXT, MEDIUMTEXT and LONGTEXT each have a limit. */
  hasSizedText: boolean;
  /** A VARCHAR with no length is refused, or short. */
  needsVarcharLength: boolean;
  /** The digits of a second in a time with no arguments, and in DATETIME if that differs. */
  secondDigits: number;
  datetimeDigits: number | null;
  isTimestampZoned: boolean;
  /** `=` casts a text to the type of its other side. */
  equatesTextWithAnyType: boolean;
}

/** How Lineament writes SQL for it. */
export interface WritingRules {
  /** The parts of a table's name in a query, and in DDL. DataHub may put a platform instance in front. */
  nameParts: number;
  ddlNameParts: number;
  canEscapeQuote: boolean;
  /** What stands for a bound value, however often a statement uses it. */
  parameter: string;
  /** The words that change one column of a star. */
  starExclude: 'exclude' | 'except' | null;
  hasStarRename: boolean;
  hasStarReplace: boolean;
  /** The types that a value is cast to. */
  textType: string;
  wholeType: string;
  decimalType: string;
  substring: string;
  /** The function that gives the character with a code. */
  character: string;
  /** The text, compared character by character whatever the collation of its column. */
  exactText(text: string): string;
  /** A text in lower case, with its accents taken off, set apart from their letters, or ignored by its collation. */
  withoutAccents(text: string): string;
  /** Replaces every match of a regular expression. Null where the dialect has none. */
  replaceMatches: ((text: string, pattern: string, by: string) => string) | null;
  /** A table named `alias`, whose column `column` holds the numbers from 1 to `last`. */
  numbersTable(last: number, alias: string, column: string): string;
  /** A whole number, written so that dividing by it rounds nothing away. */
  divisor(whole: number): string;
  /** A column of any type, as a window may be partitioned by it. */
  partitionKey(column: string): string;
  dayOf(column: string): string;
  monthOf(column: string): string;
  yearOf(column: string): string;
  createView: string;
  hasUpdate: boolean;
  /** What follows `ALTER TABLE name`. */
  addColumn(column: string, type: string): string;
  retype: ((column: string, type: string) => string) | null;
  /** The cloud warehouses alter a type in place only to lengthen it. */
  retypes: 'any' | 'text-and-numbers' | 'text';
}

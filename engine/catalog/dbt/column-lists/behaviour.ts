import { memoizeWeakly } from '@/engine/base/collections';
import { wordsIn } from '../sites/words';
import { readMacro, sqlWordsOf, stringsOf } from './code-words';
import type { Fate } from './column-list';
import type { MacroCode, Slice } from './slice';

/** What a slice of Jinja does about the columns that the warehouse has. */
export interface Behaviour {
  /** It surely asks for them. Otherwise it runs a query or calls a macro that cannot be read. */
  asks: boolean;
  pads: boolean;
  /** Undefined for a name that the code does not hold. */
  fateOf(name: string): Fate | undefined;
  others: Fate;
  /** The names that the model's own Jinja holds, and may look for among the columns. */
  sought: string[];
}

const ASKS_FOR_COLUMNS =
  /\b(?:get_columns_in_(?:relation|table|query)|get_column_schema_from_query|get_missing_columns)\s*\(|information_schema\W+columns\b|\b(?:svv_columns|pg_attribute|pragma_table_info|duckdb_columns)\b|\.column_names\b|['"}]\s*(?:describe|show\s+columns)\s/i;
const RUNS_QUERY = /\b(?:run_query|load_result)\s*\(/;
const HAS_OTHER_NAMES =
  /\b(?:env_)?var\s*\(|\b(?:graph|model)\.\w|\bconfig\.(?:get|require)\b|\bfrom(?:yaml|json)\b/;
const TESTS_PRESENCE = /\bif\b(?:(?![%}]\})[\s\S])*\bin\b|\|\s*(?:select|reject)(?:attr)?\s*\(/;
const WRITES_NULL = /\(\s*null\s+as\b|(?<!\b(?:is|not)\s+)\bnull\s*(?:as\b|::|['"]|\{%)/i;

/** Stands in for the code of the usual macros, which a DataHub export and a stripped manifest lack. */
const WITHOUT_CODE: readonly [RegExp, Pick<Behaviour, 'pads' | 'others'>][] = [
  [/\bfill_staging_columns\s*\(/, { pads: true, others: 'null' }],
  [/\bunion_(?:relations|data|connections)\s*\(/, { pads: true, others: 'left-out' }],
  [
    /\b(?:dbt_utils\.(?:star|unpivot)|get_filtered_columns_in_relation)\s*\(/,
    { pads: false, others: 'left-out' },
  ],
];
/** A call that opens a tag or gives a variable its value, other than of dbt's own functions. */
const CALLS_MACRO =
  /(?:^\{\{[-+]?|[^=!<>]=|\bin)\s*(?!(?:adapter|api|builtins|dbt|modules)\.|(?:ref|source|config|var|env_var|range|namespace)\b)[\w.]+\s*\(/;

/** Nearly every tag of a project calls the same few macros, and stops here. */
const mayAsk = memoizeWeakly(({ code }: MacroCode) => ASKS_FOR_COLUMNS.test(code) || RUNS_QUERY.test(code));

/** Null for code that writes the same whatever columns the warehouse has. */
export function behaviourOf(slice: Slice, lacksMacros: boolean): Behaviour | null {
  const { tags, texts, called, macros } = slice;
  if (!lacksMacros && !macros.some(mayAsk) && !mayAsk({ code: tags.join('\n') })) return null;
  const code = [...tags, ...texts, ...macros.map((macro) => macro.code)]
    .join('\n')
    .replace(/\{#[\s\S]*?#\}/g, '');
  const usual = lacksMacros ? WITHOUT_CODE.find(([call]) => call.test(code))?.[1] : undefined;
  const isUnread = lacksMacros && tags.some((tag) => CALLS_MACRO.test(tag));
  const asks = usual !== undefined || ASKS_FOR_COLUMNS.test(code);
  if (!asks && !isUnread && !RUNS_QUERY.test(code)) return null;

  const pads = usual?.pads ?? (TESTS_PRESENCE.test(code) && WRITES_NULL.test(code));
  const own = new Set(tags.flatMap(stringsOf).flatMap(wordsIn));
  const strings = macros.flatMap((macro) => readMacro(macro).strings.map(wordsIn));
  const macroNames = new Set(strings.filter(({ length }) => length === 1).flat());
  const alwaysWritten = new Set(called.flatMap((macro) => readMacro(macro).always));
  const ownSql = new Set(texts.flatMap(sqlWordsOf));
  const macroSql = new Set([...strings.flat(), ...macros.flatMap((macro) => readMacro(macro).inSql)]);

  const fateOf = (name: string): Fate | undefined => {
    if (alwaysWritten.has(name)) return 'kept';
    // The code may look the name up among the columns, or only paste it.
    if (own.has(name) || macroNames.has(name)) return asks ? (pads ? 'null' : 'unknown') : 'kept';
    if (ownSql.has(name)) return 'kept';
    return macroSql.has(name) ? (asks ? 'unknown' : 'kept') : undefined;
  };
  const listed = HAS_OTHER_NAMES.test(code) ? 'left-out-if-whole' : 'left-out';
  return {
    asks,
    pads,
    fateOf,
    sought: asks ? [...own] : [],
    others: usual?.others ?? (asks && !isUnread ? listed : 'unknown'),
  };
}

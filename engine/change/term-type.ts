import { memoize } from '@/engine/base/collections';
import { wordSet } from '@/engine/base/words';
import type { Call, TableColumn, Term } from '@/engine/sql/term';
import { classOf } from './type-class';

export interface KnownType {
  type: string;
  /** Otherwise it only stands for its class, as `integer` does for any number. */
  isExact: boolean;
}

const LITERALS: [RegExp, string][] = [
  [/^'/, 'text'],
  [/^\d+$/, 'integer'],
  [/^[\d.]+(e[-+]?\d+)?$/i, 'numeric'],
  [/^(true|false)$/i, 'boolean'],
  [/^date\b/i, 'date'],
  [/^timestamp/i, 'timestamp'],
];

/** Functions and operators whose result is of one class in every warehouse. */
const RESULTS: [ReadonlySet<string>, string][] = [
  [
    wordSet(`|| concat concat_ws upper lower initcap trim ltrim rtrim lpad rpad replace regexp_replace left right
      split_part md5 to_char strftime format printf format_date format_timestamp date_format string_agg listagg
      group_concat to_varchar monthname dayname`),
    'text',
  ],
  [
    wordSet(`count count_if countif length len char_length row_number rank dense_rank ntile extract date_part year
      month day datediff date_diff`),
    'integer',
  ],
  [
    new Set([
      ...wordSet(
        '= <> < <= > >= and or not in between like ilike is_null is_true is_false exists bool_and bool_or',
      ),
      'is distinct from',
      'is not distinct from',
    ]),
    'boolean',
  ],
  [wordSet('to_date current_date make_date'), 'date'],
  [wordSet('to_timestamp current_timestamp now strptime date_trunc'), 'timestamp'],
  [wordSet('struct struct_pack named_struct'), 'struct'],
  [wordSet('array array_agg list list_value'), 'array'],
];

const KEEPS_FIRST = wordSet('min max any_value first_value last_value lag lead nullif over select distinct');
const KEEPS_COMMON = wordSet('coalesce nvl ifnull greatest least union');
const KEEPS_NUMBER = wordSet('+ - * % neg abs');
const MAKES_NUMBER = wordSet('/ sum avg round floor ceil');

/** The arguments on whose types that of a call depends. */
export function typedArgsOf({ name, args }: Call): readonly Term[] {
  if (KEEPS_FIRST.has(name)) return args.slice(0, 1);
  if (name === 'case') return args.filter((_, at) => at % 2 === 1 || at === args.length - 1);
  if (/^(try_)?cast$/.test(name)) return args.slice(1);
  return [KEEPS_COMMON, KEEPS_NUMBER, MAKES_NUMBER].some((names) => names.has(name)) ? args : [];
}

/** The type of an expression, where its casts, literals and sources settle that. */
export function typeOfTerm(
  root: Term,
  grammar: string,
  typeOfColumn: (column: TableColumn) => KnownType | null,
): KnownType | null {
  const roughly = (type: string | undefined): KnownType | null => (type ? { type, isExact: false } : null);

  /** A literal takes the type of what it is combined with. */
  function commonTo(terms: readonly Term[]): KnownType | null {
    const values = terms.filter((term) => term.kind !== 'literal' || term.text !== 'null');
    const computed = values.filter(({ kind }) => kind !== 'literal');
    const [first, ...others] = (computed.length > 0 ? computed : values).map(typeOf);
    const isOfClass = (other: KnownType | null): boolean =>
      Boolean(first && other && classOf(other.type, grammar) === classOf(first.type, grammar));
    if (!first || !others.every(isOfClass)) return null;
    const hasFraction = values.some((term) => term.kind === 'literal' && typeOf(term)?.type === 'numeric');
    const isSame = others.every((other) => other?.isExact && other.type === first.type);
    return { ...first, isExact: first.isExact && isSame && !hasFraction };
  }

  function ofCall(call: Call): KnownType | null {
    const { name, args } = call;
    const [first, second] = args;
    if (/^(try_)?cast$/.test(name) && second?.kind === 'literal') return { type: second.text, isExact: true };
    if (KEEPS_FIRST.has(name)) return first ? typeOf(first) : null;
    if (KEEPS_COMMON.has(name) || name === 'case') return commonTo(typedArgsOf(call));
    if (!KEEPS_NUMBER.has(name) && !MAKES_NUMBER.has(name))
      return roughly(RESULTS.find(([names]) => names.has(name))?.[1]);
    const common = commonTo(args);
    if (!common || classOf(common.type, grammar) !== 'number') return null;
    // Arithmetic changes the precision of a decimal.
    return { ...common, isExact: common.isExact && KEEPS_NUMBER.has(name) && !/dec|num/i.test(common.type) };
  }

  const typeOf = memoize((term: Term): KnownType | null => {
    if (term.kind === 'column') return typeOfColumn(term);
    return term.kind === 'call'
      ? ofCall(term)
      : roughly(LITERALS.find(([form]) => form.test(term.text))?.[1]);
  });
  return typeOf(root);
}

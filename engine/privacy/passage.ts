import { memoize, memoizeSome, memoizeWeakly } from '@/engine/base/collections';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import type { Catalog, Column, Edge } from '@/engine/catalog/types';
import { CATEGORIES, type Category, type Form, isEvent, isSpecial } from '@/engine/policy/categories';
import { isRowStep, type TableColumn, type Term } from '@/engine/sql/term';

/**
 * What an expression does to a value, from the least to the most. Anything that is not known to do more keeps it.
 * `computed` is arithmetic, `tested` a comparison, and `summed` a sum or a mean.
 */
const EFFECTS = ['kept', 'computed', 'hashed', 'coarse', 'summed', 'tested', 'ended'] as const;
export type Effect = (typeof EFFECTS)[number];

const FUNCTIONS: [Effect, RegExp][] = [
  [
    'ended',
    /^(count\w*|approx_(count_)?distinct|hll\w*|\w*length|len|size|cardinality|array_size|is_?null|is_not_null|exists|typeof|given|where|partition by|strpos|position|instr|charindex)$/,
  ],
  [
    'tested',
    /^([<>=!]+|in|between|(not_)?[ir]?like(_any|_all)?|similar_to|is_distinct_from|regexp_(like|contains|matches)|contains|starts_?with|ends_?with)$/,
  ],
  ['summed', /^(sum|avg|average|median|stddev\w*|var(iance|_\w+)|(approx_)?(percentile|quantile)\w*)$/],
  [
    'coarse',
    /^(year|month|quarter|extract|date_?part|(date|timestamp)_?(trunc|diff)|months_between|trunc|left|right|substr(ing)?|split_part|regexp_(substr|extract)|floor|ceil\w*|round|age|width_bucket|soundex)$/,
  ],
  ['hashed', /^(md5|sha\d*|hash|farm_fingerprint|xxhash|hmac|digest|encrypt)\w*$/],
  ['computed', /^([-+*/%]|mod|div)$/],
];
const ROW_AGGREGATES = /^(over|within_group)$/;

const effectOf = memoize(
  (name: string): Effect => FUNCTIONS.find(([, names]) => names.test(name))?.[0] ?? 'kept',
);

/** A comparison, or the FILTER of an aggregate. */
export const isComparison = (name: string): boolean => name === 'where' || effectOf(name) === 'tested';

const most = (a: Effect, b: Effect): Effect => (EFFECTS.indexOf(a) > EFFECTS.indexOf(b) ? a : b);

/** Each column in a term, with the least that is done to it on any of its ways out. */
export const effectsIn = memoizeWeakly((term: Term): ReadonlyMap<TableColumn, Effect> => {
  const effects = new Map<TableColumn, Effect>(term.kind === 'column' ? [[term, 'kept']] : []);
  if (term.kind !== 'call' || isMailDomain(term) || (term.name !== 'distinct' && isRowStep(term)))
    return effects;
  const own = effectOf(term.name);
  for (const arg of own === 'ended'
    ? []
    : ROW_AGGREGATES.test(term.name)
      ? term.args.slice(0, 1)
      : term.args) {
    for (const [column, inner] of effectsIn(arg)) {
      // A hash of a part is as coarse as the part, but what is cut from a hash is still the hash.
      const effect = inner === 'hashed' && own === 'coarse' ? inner : most(own, inner);
      if (most(effect, effects.get(column) ?? 'ended') !== effect) effects.set(column, effect);
    }
  }
  return effects;
});

function isMailDomain({ name, args: [, separator, part] }: Extract<Term, { kind: 'call' }>): boolean {
  return (
    name === 'split_part' &&
    separator?.kind === 'literal' &&
    separator.text === "'@'" &&
    part?.kind === 'literal' &&
    part.text !== '1'
  );
}

/** An expression that a catalog states is known only by its text, so it is judged by its outermost call. */
const effectOfText = memoizeSome((expression: string): Effect => {
  if (/split_part\s*\([^)]*'@'\s*,\s*2|\bis\s+(not\s+)?null\s*$/i.test(expression)) return 'ended';
  const call = /^\W*(?:\w+:\s*)?(?:(?:try_)?cast\s*\(\W*)?(?:\d+\s*\*\s*\(?)?(\w+)\s*\(/i.exec(
    expression,
  )?.[1];
  if (call) return effectOf(call.toLowerCase());
  return /^\W*(case|if)\b|[<>=]|\s(like|in)\s/i.test(expression.replace(/'[^']*'/g, '')) ? 'tested' : 'kept';
});

/** What a column's SQL does to each of its sources. Null where no SQL is known to fill it. */
export type Effects = ReadonlyMap<Column, Effect> | null;

/** Follows classes through the expressions of one catalog. */
export class Passages {
  /** Of the columns that have been asked about. */
  readonly effects = new Map<Column, Effects>();

  /** `isPerPerson` says whether a table sums each person's own rows. `recall` spares decoding a statement's terms. */
  constructor(
    private readonly catalog: Catalog,
    private readonly isPerPerson: (column: Column) => boolean,
    private readonly recall?: (column: Column) => Effects | undefined,
  ) {}

  /** The form in which data of this category comes through an edge, or null if it does not. */
  formAfter(edge: Edge, to: Column, category: Category): Form | null {
    if (isCopy(this.catalog, edge)) return 'plain';
    const { role } = CATEGORIES[category];
    const effect = this.effectOn(edge, to);
    const isAlone = this.catalog.edgesInto(to).length === 1;
    // A key that is mixed with others, or worked on, numbers something else.
    if (effect === 'ended' || (role === 'key' && !(isAlone && (effect === 'kept' || effect === 'hashed'))))
      return null;
    if (isEvent(category)) return effect === 'kept' && isAlone ? 'plain' : null;
    if (effect === 'summed') return category === 'user.financial' && this.isPerPerson(to) ? 'plain' : null;
    // Whether somebody has diabetes is health data, and whether they are over 65 an age. A test of their name is nothing.
    if (effect === 'tested')
      return (isSpecial(category) && role === 'sensitive') || (role === 'quasi-identifier' && isAlone)
        ? 'coarse'
        : null;
    return effect === 'hashed' || effect === 'coarse' ? effect : 'plain';
  }

  effectOn({ from, kind, expression }: Edge, to: Column): Effect {
    const effects = this.effectsInto(to);
    if (effects) return effects.get(from) ?? 'ended';
    return kind !== 'transform' || expression === null ? 'ended' : effectOfText(expression);
  }

  private readonly outputsOf = memoize((asset: Column['asset']) => {
    const outputs = new Map<Column, { term: Term; columnOf(column: TableColumn): Column | undefined }[]>();
    for (const { outputs: own, columnOf } of this.catalog.sqlFacts.get(asset) ?? [])
      for (const { column, term } of own)
        outputs.set(column, [...(outputs.get(column) ?? []), { term, columnOf }]);
    return outputs;
  });

  private readonly effectsInto = memoize((column: Column): Effects => {
    const recalled = this.recall?.(column);
    if (recalled !== undefined) return recalled;
    const outputs = this.outputsOf(column.asset).get(column);
    if (!outputs) return null;
    const effects = new Map<Column, Effect>();
    for (const { term, columnOf } of outputs) {
      for (const [named, effect] of effectsIn(term)) {
        const source = columnOf(named);
        if (source && most(effect, effects.get(source) ?? 'ended') !== effect) effects.set(source, effect);
      }
    }
    return effects;
  }, this.effects);
}

import { NONE } from '@/engine/base/collections';
import type { Expr, Item, Name, Star } from '../syntax';
import { compilePattern } from './choose-columns';
import { evaluate, evaluateOnce } from './evaluate';
import { type Expansion, expandStar, expandStruct } from './expand-star';
import type { AliasRule } from './find-name';
import { computed } from './relation';
import type { Scope } from './scope';
import { fieldsOf } from './struct-fields';

/** The columns that one item of a select list yields. */
export function resolveItem({ expr, alias }: Item, scope: Scope, rule: AliasRule): Expansion {
  const { analysis } = scope;
  if (expr.kind === 'star' && !alias) return expandStar(expr, scope);
  const inner = expr.kind === 'call' && expr.args[0];
  if (expr.kind === 'call' && expr.name === '.*' && inner)
    return expandStruct(evaluate(inner, scope, rule).term, scope);
  const star = repeatingStarIn(expr);
  if (star) return repeatItem({ expr, alias }, star, scope, rule);

  const value =
    analysis.rules.aliases === 'everywhere' ? evaluateOnce(expr, scope) : evaluate(expr, scope, rule);
  const struct = value.term.kind === 'call' && value.term.name === 'unnest' ? value.term.args[0] : undefined;
  // DuckDB's UNNEST of a struct yields its fields.
  if (
    struct?.kind === 'call' &&
    struct.name === 'struct' &&
    expr.kind === 'call' &&
    fieldsOf(struct, analysis)
  )
    return expandStruct(struct, scope);

  const name = alias ?? impliedName(expr, analysis.rules.castKeepsName);
  const column = computed(
    name ? analysis.spell(name) : null,
    name ? analysis.keyOf(name) : null,
    value.term,
    value.filters,
  );
  if (column.key !== null && (alias || !scope.aliases.has(column.key))) scope.aliases.set(column.key, column);
  return { columns: [column], opaques: NONE };
}

/** Where aliases hold everywhere, one may be given inside an expression too: `(a + 1 as b) * 2`. */
export function defineAliases({ expr, alias }: Item, scope: Scope): void {
  if (alias) scope.define(alias, expr);
  if (expr.kind !== 'call') return;
  const [label, value] = expr.name === 'named' ? expr.args : [];
  if (label?.kind === 'literal' && value) defineAliases({ expr: value, alias: { text: label.text } }, scope);
  else for (const arg of expr.args) defineAliases({ expr: arg }, scope);
}

function impliedName(expr: Expr, castKeepsName: boolean): Name | undefined {
  if (expr.kind === 'reference') return expr.parts.at(-1);
  const [first, second] = expr.kind === 'call' ? expr.args : [];
  if (expr.kind !== 'call' || !first) return undefined;
  if (expr.name === '.' && second?.kind === 'literal') return { text: second.text };
  return expr.name === 'cast' && castKeepsName ? impliedName(first, true) : undefined;
}

function repeatingStarIn(expr: Expr): Star | undefined {
  if (expr.kind === 'star') return expr.repeats ? expr : undefined;
  for (const arg of expr.kind === 'call' ? expr.args : NONE) {
    const star = repeatingStarIn(arg);
    if (star) return star;
  }
  return undefined;
}

/** DuckDB's `min(COLUMNS(*))` and ClickHouse's `* APPLY (min)`. */
function repeatItem({ expr, alias }: Item, star: Star, scope: Scope, rule: AliasRule): Expansion {
  const { analysis } = scope;
  const { columns, opaques } = expandStar(star, scope);
  analysis.noteStarOver(opaques);
  const repeated = columns.map((column) => {
    scope.repeated = column;
    const own = column.name ?? '';
    const made = analysis.rules.repeatsOverColumns ? own : nameAround(expr, own);
    const text = alias ? fillPattern(alias.text, own, star) : made;
    const value = expr === star ? column : evaluate(expr, scope, rule);
    const starred = text === own ? column.starred : NONE;
    return { ...value, starred, name: text, key: analysis.keyOf({ text }) };
  });
  scope.repeated = undefined;
  return { columns: repeated, opaques: NONE };
}

function nameAround(expr: Expr, column: string): string {
  if (expr.kind === 'call')
    return `${expr.name}(${expr.args.map((arg) => nameAround(arg, column)).join(', ')})`;
  return expr.kind === 'literal' ? expr.text : column;
}

/** In an alias, `\0` is the column's name, and `\1` what the pattern's first group matched. */
function fillPattern(alias: string, column: string, { patterns }: Star): string {
  const groups = patterns?.[0] ? compilePattern(patterns[0])?.exec(column) : undefined;
  return alias.replace(/\\(\d)/g, (_, at: string) => (at === '0' ? column : (groups?.[Number(at)] ?? '')));
}

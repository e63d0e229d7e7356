import { call, type Expr, type Star, star, unreadable } from '../syntax';
import { unquote } from '../tokens';
import { type Fields, listOf, namesOf, type Reader, splitDots } from './ast';
import { readExpression, readItem } from './read-expression';

export function readStar(fields: Fields, reader: Reader): Star {
  return {
    ...star(namesOf(fields.table, reader).flatMap((name) => (name.isQuoted ? name : splitDots(name)))),
    except: namesOf(fields.except, reader),
    replace: listOf(fields.replace).map((alias) => readItem({ alias }, reader)),
    rename: listOf(fields.rename).flatMap((pair): Star['rename'] => {
      const [from, to] = namesOf(pair, reader);
      return from && to ? [[from, to]] : [];
    }),
  };
}

/** Hive's quoted regular expression. `(a|b)?+.+` is how its users write "all but a and b". */
export function readPatternName(expr: Expr): Star | undefined {
  const name = expr.kind === 'reference' ? expr.parts.at(-1) : undefined;
  if (expr.kind !== 'reference' || !name?.isQuoted || !/\.[*+]|\||^\^/.test(name.text)) return undefined;
  const [, excluded] = /^(\(.*\))\?\+\.\+$/.exec(name.text) ?? [];
  const pattern = {
    source: `^(?:${excluded ?? name.text})$`,
    ignoresCase: true,
    isExcluded: excluded !== undefined,
  };
  return { ...star(expr.parts.slice(0, -1)), patterns: [{ ...pattern, written: name }] };
}

/** COLUMNS() of a star, a pattern or a list of names. */
export function readColumns(args: Expr[], { dialect }: Reader): Expr {
  const [first] = args;
  const repeats = dialect.names.repeatsOverColumns;
  if (first?.kind === 'star') return { ...first, repeats };
  if (first?.kind === 'literal') return { ...star(), repeats, patterns: [{ source: unquote(first.text) }] };
  const members = first?.kind === 'call' && first.name === 'array' ? first.args : args;
  const only = members.flatMap((member) => {
    if (member.kind === 'literal' && member.text.startsWith("'")) return { text: unquote(member.text) };
    return member.kind === 'reference' && member.parts.length === 1 ? member.parts : [];
  });
  return only.length === members.length
    ? { ...star(), repeats, only }
    : unreadable('COLUMNS() with a function');
}

/** The calls that `repair.ts` and `order-transformers.ts` put in place of what the parser refuses. */
export function readStarCall(name: string, all: Star, operand: Expr | undefined): Expr {
  if (name === 'star_among' && operand?.kind === 'star')
    return { ...operand, except: all.except, replace: all.replace };
  if (name === 'star_except' && operand?.kind === 'literal')
    return {
      ...all,
      patterns: [...(all.patterns ?? []), { source: unquote(operand.text), isExcluded: true }],
    };
  return starLike(all, operand, name);
}

export function starLike(all: Star, pattern: Expr | undefined, operator: string): Expr {
  if (pattern?.kind !== 'literal') return unreadable('a star with a pattern that is not written out');
  const source = unquote(pattern.text).replace(
    /[^\p{L}\p{N}]/gu,
    (mark) => ({ '%': '.*', _: '.' })[mark] ?? `\\${mark}`,
  );
  return { ...all, patterns: [{ source: `^${source}$`, ignoresCase: operator.endsWith('ilike') }] };
}

/** ClickHouse's `* APPLY (f)` calls a function, or a lambda, on each column. */
export function readApply(fields: Fields, reader: Reader): Expr {
  const inner = readExpression(fields.this, reader);
  const each = inner.kind === 'star' ? { ...inner, repeats: true } : inner;
  const how = readExpression(fields.expression, reader);
  if (how.kind === 'call') return call(how.name, each, ...how.args);
  if (how.kind === 'reference') {
    reader.ignore(how.parts[0]?.text);
    return call(how.parts[0]?.text.toLowerCase() ?? '', each);
  }
  if (how.kind !== 'lambda') return unreadable('APPLY');
  const parameter = how.parameters[0]?.text;
  const fill = (expr: Expr): Expr => {
    if (expr.kind === 'call') return { ...expr, args: expr.args.map(fill) };
    if (expr.kind !== 'reference' || expr.parts[0]?.text !== parameter) return expr;
    reader.ignore(parameter);
    return each;
  };
  reader.ignore(parameter);
  return fill(how.body);
}

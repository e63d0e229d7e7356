import {
  commaList,
  compose,
  cut,
  inside,
  nameIn,
  oneOf,
  SqlSyntaxError,
  skipWords,
  startsQuery,
  type Tokens,
} from '@/engine/sql/parse/token-lists';
import { crossJoin, type Expr, type Name, reference, select, subquery } from '../syntax';
import { is, isName } from '../tokens';
import type { Context } from './context';

export interface Assignment {
  /** The column, with any table before it and any field after it. */
  path: Name[];
  expr: Expr;
}

/** What follows SET: `a = 1, t.b += 2, (c, d) = (select ...)`. */
export function readAssignments(tokens: Tokens, { reader }: Context): Assignment[] {
  return commaList(tokens).flatMap((part): Assignment[] => {
    const [left, [equals, ...right]] = cut(part, oneOf('='));
    if (!equals || right.length === 0) throw new SqlSyntaxError('An assignment was expected', part[0]);
    const paths = (is(left[0], '(') ? commaList(inside(left, 0)) : [left]).map(pathIn);
    reader.skip(left);
    if (!is(left[0], '(')) {
      const value = is(left.at(-1), '+', '-', '*', '/', '%', '&', '|', '^')
        ? compose`${left} (${right})`
        : right;
      return reader.expressions(value).map((expr) => ({ path: paths[0] ?? [], expr }));
    }
    if (!startsQuery(right, 0)) {
      const values = reader.expressions(...commaList(inside(right, skipWords(right, 0, 'row'))));
      return values.map((expr, at) => ({ path: paths[at] ?? [], expr }));
    }
    const columnAliases = paths.map((_, at) => ({ text: `value_${at + 1}` }));
    const joins = [
      crossJoin({ kind: 'derived', query: reader.query(right), columnAliases, isLateral: true }),
    ];
    return columnAliases.map((name, at) => ({
      path: paths[at] ?? [],
      expr: subquery(select({ items: [{ expr: reference(name) }], joins })),
    }));
  });
}

function pathIn(tokens: Tokens): Name[] {
  return cut(tokens, oneOf('['))[0]
    .filter((token) => isName(token))
    .map(nameIn);
}

/** `t.a` is the column `a` if `t` is the table. Otherwise `t` is the column, and `a` a field of it. */
export function columnIn({ path }: Assignment, tableNames: readonly (Name | undefined)[]): Name | undefined {
  const at = path.findLastIndex(
    (part, index) => index < path.length - 1 && tableNames.some((name) => isSameName(name, part)),
  );
  return path[at + 1];
}

export function isSameName(a: Name | undefined, b: Name | undefined): boolean {
  return a !== undefined && a.text.toLowerCase() === b?.text.toLowerCase();
}

import { commaList, nameIn, SqlSyntaxError, type Tokens } from '@/engine/sql/parse/token-lists';
import { splitDots } from '../parse/ast';
import type { FragmentReader } from '../parse/fragment-reader';
import { type Expr, type Name, type Query, type Statement, select, type Target, unreadable } from '../syntax';
import { is, isName, type Token, unquote } from '../tokens';

/** What the readers of one statement share. */
export interface Context {
  reader: FragmentReader;
  /** The variables that the script has declared so far, in lower case. */
  variables: Set<string>;
}

export function write(
  name: Name[],
  mode: Target['mode'],
  query: Query,
  more: Partial<Target> = {},
): Statement {
  // SQL Server and Redshift mark a temporary table with `#`, and a table variable with `@`.
  const isTemporary = /^[#@]/.test(name.at(-1)?.text ?? '');
  const isEmpty = mode === 'defines' && yieldsNoRows(query);
  return {
    query,
    target: {
      name,
      mode,
      columns: [],
      ...(isEmpty && { isEmpty }),
      ...more,
      isTemporary: isTemporary || more.isTemporary === true,
    },
  };
}

/** `WHERE 1 = 0` and `LIMIT 0` are how a table takes another's columns. */
function yieldsNoRows(query: Query): boolean {
  if (query.kind !== 'select') return false;
  const isFalse = (expr: Expr): boolean => {
    const [a, b] = expr.kind === 'call' && expr.name === '=' ? expr.args : [];
    if (a?.kind === 'literal' && b?.kind === 'literal')
      return /^\d$/.test(a.text) && /^\d$/.test(b.text) && a.text !== b.text;
    return expr.kind === 'literal' && expr.text === 'false';
  };
  return query.where.some(isFalse) || (query.limit?.[0]?.kind === 'literal' && query.limit[0].text === '0');
}

export const exported = (query: Query): Statement[] => [{ query, target: null, isExport: true }];

export const check = (where: Expr[]): Statement => ({ query: select({ where }), target: null, isIdle: true });

export const opaque = (what: string): Statement[] => [
  { query: unreadable(what), target: null, isIdle: true },
];

export function setVariables(names: Name[], query: Query, { variables }: Context): Statement {
  for (const { text } of names) variables.add(text.toLowerCase());
  return write([], 'variables', query, { columns: names, isTemporary: true });
}

/** The name of a table, and the index after it. */
export function tableNameAt(tokens: Tokens, start: number, { reader }: Context): [name: Name[], end: number] {
  const argument =
    is(tokens[start], 'identifier') && is(tokens[start + 1], '(') ? tokens[start + 2] : undefined;
  if (argument?.kind === 'string')
    return [splitDots({ text: unquote(argument.text).replaceAll('"', '') }), start + 4];
  if (argument || !isName(tokens[start]))
    throw new SqlSyntaxError("A table's name was expected", tokens[start] ?? tokens.at(-1));

  const parts: Name[] = [nameIn(tokens[start])];
  let at = start + 1;
  for (let token = tokens[at]; token; token = tokens[++at]) {
    const before = tokens[at - 1] as Token;
    // BigQuery's projects have hyphens, and their digits may swallow the dot.
    const isJoined = token.span[0] === before.span[1] && (is(token, '-') || is(before, '-'));
    if (is(token, '.')) {
      if (is(before, '.')) parts.push({ text: reader.dialect.names.defaultSchema });
    } else if (before.text.endsWith('.') && before.kind !== 'quoted' && isName(token))
      parts.push(nameIn(token));
    else if (isJoined) parts.push({ text: `${parts.pop()?.text}${token.text.replace(/\.$/, '')}` });
    else break;
  }
  reader.skip(tokens.slice(start, at));
  return [parts.length <= 2 ? parts.flatMap(splitDots) : parts, at];
}

const CONSTRAINTS = ['constraint', 'primary', 'foreign', 'unique', 'check', 'projection'];

/** The names in a list of columns, with or without their types. */
export function columnsListedIn(list: Tokens, { reader }: Context): Name[] {
  reader.skip(list);
  const isConstraint = (part: Tokens): boolean =>
    (is(part[0], ...CONSTRAINTS) && part.length > 1) || (is(part[0], 'key', 'index') && is(part[1], '('));
  return withinAngles(commaList(list))
    .filter((part) => !isConstraint(part))
    .map((part) => nameIn(is(part[1], '.') ? part.at(-1) : part[0]));
}

/** The commas of `struct<a int, b int>` part no columns. */
function withinAngles(parts: Tokens[]): Tokens[] {
  let open = 0;
  return parts.filter((part) => {
    const isOwn = open <= 0;
    for (const token of part)
      if (token.depth === part[0]?.depth) open += is(token, '<') ? 1 : is(token, '>') ? -1 : 0;
    return isOwn;
  });
}

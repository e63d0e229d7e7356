import { uniqueBy } from '@/engine/base/collections';
import { type Tokens, tokensInString } from './parse/token-lists';
import { is, isName, pathAround, tokenize, unquote } from './tokens';

const ENDS_FROM = [
  'select',
  'where',
  'group',
  'order',
  'having',
  'qualify',
  'set',
  'into',
  'limit',
  'on',
  ';',
];

/** What stands where a table would, in SQL that could not be read. Strings count too, since they may be run. */
export function mentionedTables(sql: string, grammar: string): string[][] {
  const tokens = tokenize(sql, grammar);
  const quoted = tokens.filter(({ kind, value }) => kind === 'string' && /\b(from|join)\s/.test(value));
  const paths = [tokens, ...quoted.map((token) => tokensInString(token, grammar))].flatMap(tablesIn);
  return uniqueBy(paths, String);
}

function tablesIn(tokens: Tokens): string[][] {
  const ctes = new Set(
    tokens.filter((_, at) => is(tokens[at + 1], 'as') && is(tokens[at + 2], '(')).map(({ value }) => value),
  );
  /** The depths at which a FROM clause is open. */
  const open = new Set<number>();
  return tokens.flatMap((token, at) => {
    // The arguments of a function in FROM may be tables too.
    const isCall = is(token, '(') && isName(tokens[at - 1]) && open.has(token.depth);
    if (is(token, 'from', 'join') || isCall) open.add(token.depth + Number(isCall));
    else if (is(token, ...ENDS_FROM)) open.delete(token.depth);
    else if (is(token, ')')) open.delete(token.depth + 1);
    const leads =
      isCall || is(token, 'from', 'join', 'using', 'table') || (is(token, ',') && open.has(token.depth));
    const next = tokens[at + 1];
    if (leads && next?.kind === 'string') return [unquote(next.value).split('.')];
    let first = at + 1;
    while (leads && is(tokens[first], '(')) first++;
    // Of BigQuery's `my-project.d.t`, the end is enough to find the table.
    while (leads && is(tokens[first + 1], '-')) first += 2;
    if (!leads || !isName(tokens[first])) return [];
    const path = pathAround(tokens, first)
      .filter((part) => isName(part))
      .flatMap(({ value }) => value.split('.'));
    if (first > at + 1 && is(tokens[first - 1], '-')) path.shift();
    return path.length === 1 && ctes.has(path[0] ?? '') ? [] : [path];
  });
}

import { closerOf, is, isName, pathAround, type Token } from '@/engine/sql/tokens';

export interface SelectItem {
  tokens: Token[];
  /** Without the alias. */
  expression: Token[];
  /** Its alias, or the column that it consists of. */
  name: Token | null;
  /** It is a column and nothing more, under any alias. */
  isColumn: boolean;
  commas: { before: Token | null; after: Token | null };
}

export interface SelectList {
  items: SelectItem[];
  /** The rest of the select, from FROM on. */
  rest: Token[];
  /** The numbers by which its GROUP BY and ORDER BY name items. */
  ordinals: Token[];
}

const SET_OPERATORS = ['union', 'intersect', 'except', 'minus', ';'];
const CLAUSES = ['from', 'into', 'where', 'group', 'having', 'qualify', 'window', 'order', 'limit'];

export function selectListsIn(tokens: readonly Token[]): SelectList[] {
  return tokens.flatMap((token, at) =>
    is(token, 'select') && !is(tokens[at - 1], '.', 'as') ? readList(tokens, at) : [],
  );
}

function readList(tokens: readonly Token[], keyword: number): SelectList {
  const depth = tokens[keyword]?.depth ?? 0;
  const findEnd = (from: number, words: string[]): number => {
    // `is distinct from`, `within group` and `* except` end nothing.
    const ends = (token: Token, at: number): boolean =>
      token.depth < depth ||
      (token.depth === depth &&
        is(token, ...words) &&
        !is(tokens[at - 1], '.', 'as', 'distinct', 'within') &&
        !(is(token, 'except') && is(tokens[at - 1], '*')));
    let at = from;
    while (tokens[at] && !ends(tokens[at] as Token, at)) at++;
    return at;
  };
  let start = keyword + 1;
  if (is(tokens[start], 'distinct', 'all')) start++;
  if (is(tokens[start], 'on')) start = closerOf(tokens, start + 1) + 1;
  if (is(tokens[start], 'top') && tokens[start + 1]?.kind === 'number') start += 2;
  const end = findEnd(start, [...CLAUSES, ...SET_OPERATORS]);

  const items: SelectItem[] = [];
  for (let from = start; from < end; ) {
    const to = Math.min(end, findEnd(from, [',']));
    const [before = null, after = null] = [
      from > start ? tokens[from - 1] : null,
      to < end ? tokens[to] : null,
    ];
    items.push({ ...readItem(tokens.slice(from, to)), commas: { before, after } });
    from = to + 1;
  }
  const rest = tokens.slice(end, findEnd(end, SET_OPERATORS));
  return { items, rest, ordinals: ordinalsIn(rest.filter((token) => token.depth === depth)) };
}

function readItem(tokens: Token[]): Omit<SelectItem, 'commas'> {
  const [previous, last] = [tokens.at(-2), tokens.at(-1)];
  const followsValue = previous && (previous.kind !== 'mark' || is(previous, ')', ']'));
  const hasAlias = isName(last) && followsValue && !is(last, 'end', 'null', 'true', 'false');
  const expression = hasAlias ? tokens.slice(0, is(previous, 'as') ? -2 : -1) : tokens;
  const isColumn = isName(expression[0]) && pathAround(expression, 0).length === expression.length;
  return { tokens, expression, isColumn, name: ((hasAlias || isColumn) && last) || null };
}

function ordinalsIn(tokens: readonly Token[]): Token[] {
  const first = tokens.findIndex((token) => is(token, 'by'));
  const last = tokens.findIndex((token) => is(token, 'limit'));
  return tokens.filter(
    (token, at) =>
      first !== -1 &&
      at > first &&
      (last === -1 || at < last) &&
      token.kind === 'number' &&
      is(tokens[at - 1], 'by', ','),
  );
}

/** `*` or `t.*`, with nothing after it. */
export function isPlainStar({ tokens }: SelectItem): boolean {
  return is(tokens.at(-1), '*');
}

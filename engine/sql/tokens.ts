import { memoize } from '@/engine/base/collections';
import { dialectNamed } from './dialects';
import type { Span } from './syntax';

export interface Token {
  kind: 'word' | 'quoted' | 'string' | 'number' | 'mark';
  span: Span;
  text: string;
  /** A word in lower case, a quoted name in lower case without its quotes, or the text itself. */
  value: string;
  /** How many brackets enclose it. A bracket lies outside itself. */
  depth: number;
}

/** A quote that is never closed runs to the end, so that no text is searched twice. */
function between(opener: string, hasEscapes: boolean): string {
  const [open, close] = opener === '[' ? [String.raw`\[`, String.raw`\]`] : [opener, opener];
  const plain = `[^${close}${hasEscapes ? String.raw`\\` : ''}]*`;
  return `${open}${plain}(?:(?:${close}${close}${hasEscapes ? String.raw`|\\[^]` : ''})${plain})*(?:${close}|$)`;
}

const patternsOf = memoize((grammar: string) => {
  const { nameQuotes, nameMarks, lineComments, hasBackslashEscapes, otherStrings } =
    dialectNamed(grammar).text;
  // As in Postgres, whatever is not ASCII may be part of a name.
  const letter = String.raw`(?:[\w${nameMarks}]|[^\0-\x7f\s])`;
  const stringQuotes = ["'", '"'].filter((quote) => !nameQuotes.includes(quote));
  const kinds: [Token['kind'], string[]][] = [
    ['string', [...otherStrings, ...stringQuotes.map((quote) => between(quote, hasBackslashEscapes))]],
    ['number', [String.raw`\d+(?:\.\d*)?(?!${letter})`]],
    ['word', [`${letter}+`]],
    ['quoted', nameQuotes.map((quote) => between(quote, false))],
    ['mark', ['[^]']],
  ];
  return {
    blank: new RegExp(String.raw`(?:\s+|(?:${lineComments.join('|')})[^\n\r]*)*`, 'y'),
    kinds: kinds.map(([kind, patterns]) => ({ kind, pattern: new RegExp(patterns.join('|'), 'y') })),
  };
});

/** SQL without its comments. `offset` is where the text starts in a longer one. */
export function tokenize(sql: string, grammar: string, offset = 0): Token[] {
  const { blank, kinds } = patternsOf(grammar);
  const tokens: Token[] = [];
  let depth = 0;
  for (let at = 0; ; ) {
    blank.lastIndex = at;
    blank.test(sql);
    at = blank.lastIndex;
    if (at >= sql.length) return tokens;
    if (sql.startsWith('/*', at)) {
      at = endOfComment(sql, at, dialectNamed(grammar).text.hasNestedComments);
      continue;
    }
    for (const { kind, pattern } of kinds) {
      pattern.lastIndex = at;
      if (!pattern.test(sql)) continue;
      const text = sql.slice(at, pattern.lastIndex);
      const value = (kind === 'quoted' ? unquote(text) : text).toLowerCase();
      const token: Token = { kind, span: [offset + at, offset + pattern.lastIndex], text, value, depth };
      depth += depthChangeOf(token);
      token.depth = Math.min(token.depth, depth);
      tokens.push(token);
      at = pattern.lastIndex;
      break;
    }
  }
}

function endOfComment(sql: string, start: number, nests: boolean): number {
  const marks = nests ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = start + 2;
  for (let open = 1; open > 0; ) {
    const mark = marks.exec(sql);
    if (!mark) return sql.length;
    open += mark[0] === '/*' ? 1 : -1;
  }
  return marks.lastIndex;
}

export function unquote(text: string): string {
  const closer = text.slice(-1);
  return text.slice(1, -1).replaceAll(closer + closer, closer);
}

/** Whether it is one of these keywords or marks. */
export function is(token: Token | undefined, ...values: string[]): boolean {
  return (token?.kind === 'word' || token?.kind === 'mark') && values.includes(token.value);
}

export function isName(token: Token | undefined, name?: string): token is Token {
  const isNameLike = token?.kind === 'word' || token?.kind === 'quoted';
  return isNameLike && (name === undefined || token.value === name.toLowerCase());
}

/** From the start of the first to the end of the last. */
export function spanOver(tokens: readonly Token[]): Span {
  return [tokens[0]?.span[0] ?? 0, tokens.at(-1)?.span[1] ?? 0];
}

/** The index of the bracket that closes the one at `open`. */
export function closerOf(tokens: readonly Token[], open: number): number {
  for (let at = open, depth = 0; at < tokens.length; at++) {
    depth += depthChangeOf(tokens[at]);
    if (depth <= 0) return at;
  }
  return tokens.length;
}

export function depthChangeOf(token: Token | undefined): number {
  if (token?.kind !== 'mark') return 0;
  const { text } = token;
  if (text === '(' || text === '[' || text === '{') return 1;
  return text === ')' || text === ']' || text === '}' ? -1 : 0;
}

/** `a.b.c`, around the name at this index. */
export function pathAround(tokens: readonly Token[], at: number): Token[] {
  let [first, last] = [at, at];
  while (is(tokens[first - 1], '.') && isName(tokens[first - 2])) first -= 2;
  while (is(tokens[last + 1], '.') && isName(tokens[last + 2])) last += 2;
  return tokens.slice(first, last + 1);
}

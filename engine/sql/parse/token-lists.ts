import type { Name } from '../syntax';
import { closerOf, depthChangeOf, is, type Token, tokenize, unquote } from '../tokens';

// Finding and cutting in runs of tokens, outside brackets and CASE expressions.

export type Tokens = readonly Token[];
type Test = (token: Token, at: number) => boolean;

/** The index of the first match, or the length. A semicolon is tested however deep it lies. */
export function findTop(tokens: Tokens, test: Test, from = 0): number {
  let depth = 0;
  let cases = 0;
  for (let at = from; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    const isTop = depth === 0 && (token.kind !== 'word' || tokens[at - 1]?.text !== '.');
    if (((isTop && cases === 0) || token.text === ';') && test(token, at)) return at;
    depth += depthChangeOf(token);
    if (isTop && token.kind === 'word') {
      if (token.value === 'case') cases++;
      else if (token.value === 'end' && cases > 0) cases--;
    }
  }
  return tokens.length;
}

export const oneOf =
  (...values: string[]): Test =>
  (token) =>
    is(token, ...values);

export const hasTop = (tokens: Tokens, ...values: string[]): boolean =>
  findTop(tokens, oneOf(...values)) < tokens.length;

/** What comes before the first match, and the rest, which starts with it. */
export function cut(tokens: Tokens, test: Test, from = 0): [before: Tokens, rest: Tokens] {
  const at = findTop(tokens, test, from);
  return [tokens.slice(0, at), tokens.slice(at)];
}

/** Runs that each start with a match, after whatever comes before the first. */
export function sections(tokens: Tokens, test: Test): Tokens[] {
  const runs: Tokens[] = [];
  for (let start = 0, at = findTop(tokens, test); ; start = at, at = findTop(tokens, test, at + 1)) {
    runs.push(tokens.slice(start, at));
    if (at >= tokens.length) return runs;
  }
}

export function commaList(tokens: Tokens): Tokens[] {
  return sections(tokens, oneOf(','))
    .map((run, at) => run.slice(at === 0 ? 0 : 1))
    .filter((run) => run.length > 0);
}

/** What the bracket at `open` encloses. */
export const inside = (tokens: Tokens, open: number): Tokens =>
  tokens.slice(open + 1, closerOf(tokens, open));

export function skipWords(tokens: Tokens, from: number, ...values: string[]): number {
  let at = from;
  while (is(tokens[at], ...values)) at++;
  return at;
}

export function startsQuery(tokens: Tokens, at: number): boolean {
  const first = skipWords(tokens, at, '(');
  return (
    is(tokens[first], 'select', 'from') ||
    (is(tokens[first], 'with') && !is(tokens[first + 1], '(')) ||
    (first > at && is(tokens[first], 'values'))
  );
}

export const hasQuery = (tokens: Tokens): boolean => tokens.some((token) => is(token, 'select'));

/** Tokens that were made up lie before the start of any text. */
const NOWHERE = -1e9;

export const isWritten = ({ span }: Token): boolean => span[0] >= 0;

/** SQL put together from made-up words and runs of the user's own. */
export function compose(words: TemplateStringsArray | string[], ...runs: Tokens[]): Tokens {
  return words.flatMap((text, at) => [...tokenize(text, 'generic', NOWHERE), ...(runs[at] ?? [])]);
}

export function nameIn(token: Token | undefined): Name {
  if (!token) return { text: '' };
  const span = isWritten(token) ? token.span : undefined;
  return token.kind === 'quoted'
    ? { text: unquote(token.text), isQuoted: true, span }
    : { text: token.text, span };
}

/** The SQL inside a string, with each character where it was. */
export function tokensInString({ text, span }: Token, grammar: string): Tokens {
  const [, fence = ''] = /^(\$\w*\$|[a-z]{0,2}(?:"{3}|'{3}(?!')|['"]))/i.exec(text) ?? [];
  const closer = fence.replace(/^[a-z]+/i, '');
  const body = text.slice(fence.length, -closer.length);
  let isOpen = false;
  const plain =
    closer === "'"
      ? body.replace(/''|\\'/g, () => {
          isOpen = !isOpen;
          return isOpen ? " '" : "' ";
        })
      : body;
  return tokenize(plain, grammar, span[0] + fence.length);
}

export const PARSE_ERROR = 'Parse error';

/** A statement that cannot be read. `token` is where the trouble is. */
export class SqlSyntaxError extends Error {
  constructor(
    message: string,
    readonly token?: Token,
  ) {
    super(message);
  }
}

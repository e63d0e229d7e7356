import { isBackticked } from '@/engine/sql/quoting';
import type { Span } from '@/engine/sql/syntax';

export interface Token {
  kind: 'word' | 'quoted' | 'string' | 'number' | 'mark';
  span: Span;
  /** A word in lower case, a quoted name in lower case without its quotes, or the text itself. */
  value: string;
  /** How many brackets enclose it. A bracket lies outside itself. */
  depth: number;
}

const BACKSLASH_ESCAPES = /^(snowflake|redshift|bigquery|mysql|spark|databricks|hive|clickhouse)$/;

/** The syntax tree has spans for names alone, and an edit also needs those of commas, stars and keywords. */
export function tokenize(sql: string, grammar: string): Token[] {
  const between = (mark: string): string =>
    BACKSLASH_ESCAPES.test(grammar)
      ? String.raw`${mark}(?:[^${mark}\\]|\\[^]|${mark}${mark})*${mark}`
      : `${mark}(?:[^${mark}]|${mark}${mark})*${mark}`;
  const lineComment = { snowflake: '--|//', bigquery: '--|#', mysql: '--|#' }[grammar] ?? '--';
  const strings = [between("'"), String.raw`\$\$[^]*?\$\$`, ...(isBackticked(grammar) ? [between('"')] : [])];
  const names = ['"(?:[^"]|"")*"', '`[^`]*`', ...(grammar === 'tsql' ? [String.raw`\[[^\]]*\]`] : [])];
  const pattern = new RegExp(
    [
      String.raw`(?:${lineComment})[^\n]*|/\*[^]*?\*/`,
      `(?<string>${strings.join('|')})`,
      `(?<quoted>${names.join('|')})`,
      String.raw`(?<number>\d+(?:\.\d*)?(?![\p{L}\p{N}_]))`,
      String.raw`(?<word>[\p{L}\p{N}_][\p{L}\p{M}\p{N}_$]*)`,
      String.raw`(?<mark>\S)`,
    ].join('|'),
    'gu',
  );

  const tokens: Token[] = [];
  let depth = 0;
  for (const { 0: text, index, groups = {} } of sql.matchAll(pattern)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined) as Token['kind'] | undefined;
    if (!kind) continue;
    if (kind === 'mark' && ')]}'.includes(text)) depth--;
    const value = kind === 'quoted' ? text.slice(1, -1).replaceAll('""', '"') : text;
    tokens.push({ kind, span: [index, index + text.length], value: value.toLowerCase(), depth });
    if (kind === 'mark' && '([{'.includes(text)) depth++;
  }
  return tokens;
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
  const closer = tokens.findIndex((token, at) => at > open && token.depth === tokens[open]?.depth);
  return closer === -1 ? tokens.length : closer;
}

/** `a.b.c`, around the name at this index. */
export function pathAround(tokens: readonly Token[], at: number): Token[] {
  let [first, last] = [at, at];
  while (is(tokens[first - 1], '.') && isName(tokens[first - 2])) first -= 2;
  while (is(tokens[last + 1], '.') && isName(tokens[last + 2])) last += 2;
  return tokens.slice(first, last + 1);
}

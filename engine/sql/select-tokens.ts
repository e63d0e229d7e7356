import type { Span } from './syntax';
import { is, type Token } from './tokens';

export function indexOfToken(tokens: readonly Token[], [start]: Span): number {
  return tokens.findIndex(({ span }) => span[1] > start);
}

/** The depth of the innermost SELECT that holds the token at this index. */
export function depthOfSelect(tokens: readonly Token[], at: number): number {
  let depth = tokens[at]?.depth ?? 0;
  for (const token of tokens.slice(0, at).reverse()) {
    depth = Math.min(depth, token.depth);
    if (token.depth === depth && is(token, 'select')) break;
  }
  return depth;
}

/** The tokens from this index to the end of its SELECT, without those in brackets. */
export function restOfSelect(tokens: readonly Token[], at: number): Token[] {
  const depth = depthOfSelect(tokens, at);
  const end = tokens.findIndex(
    (token, next) => next > at && (token.depth < depth || (token.depth === depth && is(token, 'select'))),
  );
  return tokens.slice(at, end === -1 ? undefined : end).filter((token) => token.depth === depth);
}

/** The item of a select list that holds the token at this index. Empty where it lies in another clause. */
export function selectItemAround(tokens: readonly Token[], at: number): Token[] {
  const depth = depthOfSelect(tokens, at);
  const isOwn = (token: Token, ...values: string[]): boolean => token.depth === depth && is(token, ...values);
  const before = tokens.slice(0, at);
  if (
    !is(
      before.findLast((token) => isOwn(token, 'select', 'from')),
      'select',
    )
  )
    return [];
  const end = tokens.findIndex(
    (token, next) => next > at && (token.depth < depth || isOwn(token, ',', 'from')),
  );
  return tokens.slice(
    before.findLastIndex((token) => isOwn(token, 'select', ',')) + 1,
    end === -1 ? undefined : end,
  );
}

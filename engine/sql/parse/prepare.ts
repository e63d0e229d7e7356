import type { Dialect } from '../dialects';
import { closerOf, depthChangeOf, is, isName } from '../tokens';
import { orderTransformers } from './order-transformers';
import { compose, type Tokens } from './token-lists';

// Rewording of what the parser would accept and take for something else.

const HINTS = ['nolock', 'readuncommitted', 'readpast', 'rowlock', 'tablock', 'updlock', 'holdlock'];

/** `t (NOLOCK)`, with no WITH, looks like a call or a list of aliases. */
function dropBareHints(tokens: Tokens): Tokens {
  const startsHint = (at: number): boolean =>
    is(tokens[at], '(') &&
    is(tokens[at + 1], ...HINTS) &&
    is(tokens[at + 2], ')') &&
    !is(tokens[at - 1], 'with');
  return tokens.filter((_, at) => !startsHint(at) && !startsHint(at - 1) && !startsHint(at - 2));
}

/** `FROM STREAM t` and `FROM STREAM(t)` read the table t. */
function dropStreams(tokens: Tokens): Tokens {
  const dropped = new Set<number>();
  tokens.forEach((token, at) => {
    if (!is(token, 'stream') || !is(tokens[at - 1], 'from', 'join')) return;
    if (is(tokens[at + 1], '('))
      dropped
        .add(at)
        .add(at + 1)
        .add(closerOf(tokens, at + 1));
    else if (
      isName(tokens[at + 1]) &&
      !is(tokens[at + 1], 'as', 'where', 'join', 'on', 'group', 'order', 'limit')
    )
      dropped.add(at);
  });
  return tokens.filter((_, at) => !dropped.has(at));
}

/** In `a[b:c]`, `b:c` looks like a path into a document. */
function bracketSlices(tokens: Tokens): Tokens {
  if (!tokens.some(({ text }) => text === '[')) return tokens;
  const openers: string[] = [];
  return tokens.flatMap((token, at) => {
    const change = depthChangeOf(token);
    if (change > 0) openers.push(token.text);
    else if (change < 0) openers.pop();
    const isSlice =
      openers.at(-1) === '[' && is(token, ':') && !is(tokens[at - 1], ':', '[') && isName(tokens[at + 1]);
    return isSlice ? compose`${[token]} 0 +` : token;
  });
}

const PREPARATIONS = {
  slices: bracketSlices,
  'bare-hints': dropBareHints,
  streams: dropStreams,
  transformers: orderTransformers,
};

export function prepare(tokens: Tokens, { text }: Dialect): Tokens {
  return text.misreadForms.reduce((prepared, form) => PREPARATIONS[form](prepared), tokens);
}

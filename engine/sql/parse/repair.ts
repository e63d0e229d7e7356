import { uniqueBy } from '@/engine/base/collections';
import { closerOf, is, isName, pathAround, type Token } from '../tokens';
import { compose, findTop, inside, oneOf, type Tokens } from './token-lists';

// Rewording around the parser's gaps. It is tried only on SQL that the parser has refused.

/** What to put in place of the tokens from `at` up to `end`. `done` holds those before, and may be taken from. */
type Rewording = (
  tokens: Tokens,
  at: number,
  done: Token[],
) => { end: number; put: Tokens } | false | undefined;

const REWORDINGS: Rewording[] = [
  // Snowflake's `a[0]:k` means `a[0].k`.
  (tokens, at) =>
    is(tokens[at], ':') &&
    is(tokens[at - 1], ']') &&
    isName(tokens[at + 1]) && { end: at + 1, put: compose`.` },
  // Time travel reads the same columns.
  (tokens, at) =>
    startsWith(tokens, at, 'for system_time as of') && { end: endOfOperand(tokens, at + 4), put: [] },
  (tokens, at) =>
    (startsWith(tokens, at, 'as of timestamp') || startsWith(tokens, at, 'as of scn')) && {
      end: endOfOperand(tokens, at + 3),
      put: [],
    },
  // Snowflake's `{*}`, of which the parser takes only the plain forms.
  (tokens, at) =>
    is(tokens[at], '{') &&
    is(tokens[is(tokens[at + 2], '.') ? at + 3 : at + 1], '*') && {
      end: closerOf(tokens, at) + 1,
      put: compose`object_construct(${reword(inside(tokens, at))})`,
    },
  // `* ILIKE 'a%'` chooses columns by name.
  (tokens, at, done) => {
    const [star, operator, pattern] = tokens.slice(at, at + 3);
    if (!star || !pattern || !is(star, '*') || !is(operator, 'like', 'ilike')) return false;
    const owner = is(done.at(-1), '.')
      ? done.splice(-2 * pathAround(tokens, at - 2).filter((token) => isName(token)).length)
      : [];
    return { end: at + 3, put: compose([`star_${operator?.value}(`, ',', ')'], [...owner, star], [pattern]) };
  },
  (tokens, at) => startsWith(tokens, at, '/ /') && { end: at + 2, put: compose`div` },
  // Oracle's PIVOT gives aliases without AS.
  (tokens, at) => {
    if (!is(tokens[at], 'pivot') || !is(tokens[at + 1], '(')) return false;
    const body = inside(tokens, at + 1);
    const isAlias = (index: number): boolean =>
      isName(body[index]) &&
      is(body[index + 1], ',', ')', 'for') &&
      (is(body[index - 1], ')') || /string|number/.test(body[index - 1]?.kind ?? ''));
    return {
      end: at + 2 + body.length,
      put: compose`pivot (${body.flatMap((token, index) => (isAlias(index) ? compose`as ${[token]}` : token))}`,
    };
  },
  // `@n += 1`
  (tokens, at) =>
    tokens[at]?.value.startsWith('@') &&
    is(tokens[at + 1], '+', '-', '*', '/') &&
    is(tokens[at + 2], '=') && {
      end: at + 3,
      put: compose`${tokens.slice(at, at + 1)} = ${tokens.slice(at, at + 2)}`,
    },
  (tokens, at) =>
    is(tokens[at], 'parse', 'try_parse') &&
    is(tokens[at + 1], '(') && { end: at + 1, put: compose`try_cast` },
  // Oracle's q'[it's]'.
  (tokens, at) =>
    tokens[at]?.kind === 'string' &&
    /^n?q'/.test(tokens[at].value) && {
      end: at + 1,
      put: compose([`'${tokens[at].text.replace(/^\w+'.|.'$/g, '').replaceAll("'", "''")}'`]),
    },
  // A recursive CTE's check for cycles adds two columns, which are then unknown.
  (tokens, at) =>
    is(tokens[at], 'cycle') &&
    is(tokens[at + 2], 'set') && { end: findTop(tokens, oneOf('select'), at), put: [] },
];

export function reword(tokens: Tokens): Tokens {
  const done: Token[] = [];
  for (let at = 0; at < tokens.length; ) {
    let change: ReturnType<Rewording>;
    for (const rewording of REWORDINGS) change ||= rewording(tokens, at, done);
    done.push(...(change ? change.put : tokens.slice(at, at + 1)));
    at = change ? change.end : at + 1;
  }
  return done;
}

function startsWith(tokens: Tokens, at: number, phrase: string): boolean {
  return (
    phrase.startsWith(`${tokens[at]?.value} `) &&
    phrase.split(' ').every((word, index) => is(tokens[at + index], word))
  );
}

/** The end of a name, a call, a bracket or a typed literal, and of whatever is added to it or taken from it. */
function endOfOperand(tokens: Tokens, start: number): number {
  let at = is(tokens[start], '(') ? start : start + 1;
  if (is(tokens[at], '(')) at = closerOf(tokens, at) + 1;
  else if (tokens[at]?.kind === 'string' || tokens[at]?.kind === 'number')
    at += is(tokens[start], 'interval') ? 2 : 1;
  return is(tokens[at], '+', '-') ? endOfOperand(tokens, at + 1) : at;
}

const MAX_QUALIFIERS = 200;

const SOFT_KEYWORDS = ['format', 'settings', 'top', 'first', 'last', 'limit'];
const BEFORE_OPERAND = [
  '(',
  ',',
  '=',
  '<',
  '>',
  '+',
  '-',
  '/',
  'select',
  'where',
  'by',
  'and',
  'or',
  'on',
  'when',
  'then',
];

/** The words that the parser refuses and warehouses take as names: a column `format`, or a table's alias `proc`. */
export function refusedWords(tokens: Tokens, parses: (sql: string) => boolean): Set<Token> {
  const aliases = refusedAliases(tokens, parses);
  const isColumn = (at: number): boolean =>
    is(tokens[at], ...SOFT_KEYWORDS) &&
    is(tokens[at - 1], ...BEFORE_OPERAND) &&
    tokens[at + 1]?.kind !== 'number' &&
    !is(tokens[at + 1], '(');
  return new Set(
    tokens.filter((token, at) => token.kind === 'word' && (aliases.includes(token.value) || isColumn(at))),
  );
}

function refusedAliases(tokens: Tokens, parses: (sql: string) => boolean): string[] {
  const qualifiers = tokens.filter(
    (token, at) => token.kind === 'word' && /^[a-z_]+$/.test(token.value) && is(tokens[at + 1], '.'),
  );
  return uniqueBy(qualifiers, ({ value }) => value)
    .slice(0, MAX_QUALIFIERS)
    .map(({ value }) => value)
    .filter((word) => !parses(`select 1 from t ${word} where true`));
}

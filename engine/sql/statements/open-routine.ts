import type { Dialect } from '../dialects';
import {
  commaList,
  compose,
  findTop,
  inside,
  oneOf,
  skipWords,
  type Tokens,
  tokensInString,
} from '../parse/token-lists';
import { is, type Token } from '../tokens';

/** The head of a procedure, a function or a task. */
export interface Routine {
  /** Its parameters as declarations, or the whole of it where it cannot be opened. */
  steps: Tokens[];
  /** The string that holds its code. Otherwise the code follows `end`. */
  body?: Token;
  isDeclaring?: boolean;
  end: number;
}

const KINDS = ['procedure', 'proc', 'function', 'task', 'event', 'macro', 'trigger'];
const MAX_WORDS_BEFORE_KIND = 12;

export function openRoutine(tokens: Tokens, start: number, dialect: Dialect): Routine | undefined {
  if (!is(tokens[start], 'create', 'alter')) return undefined;
  const head = tokens.slice(start, start + MAX_WORDS_BEFORE_KIND);
  const kindAt =
    start +
    findTop(
      head,
      (token, at) =>
        is(token, ...KINDS, 'view', 'index', 'schema', '(', ';') ||
        (is(token, 'table') && !is(head[at + 1], 'function')),
    );
  if (!is(tokens[kindAt], ...KINDS) || (is(tokens[start], 'alter') && !dialect.scripts.splitsOnKeywords))
    return undefined;

  if (is(tokens[kindAt], 'trigger')) {
    const end = findTop(tokens, oneOf(dialect.scripts.splitsOnKeywords ? 'go' : ';'), kindAt);
    return { steps: [tokens.slice(start, end)], end };
  }
  const opener = findTop(
    tokens,
    (token, at) => {
      const before = tokens[at - 1];
      if (is(token, 'as', 'is')) return !is(before, 'execute', 'exec') && !before?.value.startsWith('@');
      return (
        is(token, 'begin', 'do', 'return', 'select', 'insert', 'update', 'delete', ';') &&
        !(is(token, 'return') && dialect.scripts.hasDeclareSections && is(before, ')'))
      );
    },
    kindAt,
  );
  const bodyAt = is(tokens[opener], 'as', 'is', 'do') ? opener + 1 : opener;
  const body = tokens[bodyAt]?.kind === 'string' ? tokens[bodyAt] : undefined;
  const end = findTop(tokens, oneOf(';'), bodyAt);
  const clauses = tokens.slice(kindAt, body ? end : bodyAt);
  const language = clauses[findTop(clauses, oneOf('language')) + 1];
  const isSql = !language || /^'?(sql|plpgsql)'?$/.test(language.value);

  if (
    is(tokens[kindAt], 'function', 'macro') &&
    !is(tokens[bodyAt], 'begin') &&
    (body || is(tokens[bodyAt], '(') || !dialect.scripts.splitsOnKeywords)
  ) {
    const code = body && isSql ? tokensInString(body, dialect.grammar) : tokens.slice(bodyAt, end);
    if (!readsTables(code)) return { steps: [], end };
    // The statements that call it would not be seen to read them.
    if (head.some((token) => is(token, 'temp', 'temporary')))
      return { steps: [tokens.slice(start, end)], end };
  }
  if (!isSql) return { steps: [tokens.slice(start, end)], end };

  const open = findTop(clauses, oneOf('('));
  const parameters = dialect.scripts.splitsOnKeywords ? [] : commaList(inside(clauses, open));
  const steps = parameters.map(
    (parameter) =>
      compose`declare ${parameter.slice(skipWords(parameter, 0, 'in', 'out', 'inout')).slice(0, 1)}`,
  );
  return body
    ? { steps, body, end }
    : { steps, end: bodyAt, isDeclaring: dialect.scripts.hasDeclareSections && !is(tokens[kindAt], 'task') };
}

function readsTables(code: Tokens): boolean {
  return (
    (code.some((token, at) => is(token, 'from', 'join') && !is(code[at + 1], 'unnest', '(')) &&
      code.some((token) => is(token, 'select', 'insert', 'update', 'delete'))) ||
    code.some((token) => is(token, 'insert', 'update', 'execute'))
  );
}

import {
  compose,
  cut,
  findTop,
  hasQuery,
  inside,
  nameIn,
  oneOf,
  skipWords,
  startsQuery,
  type Tokens,
} from '../parse/token-lists';
import { type Name, type Statement, selectAllFrom } from '../syntax';
import { is, isName } from '../tokens';
import { type Context, columnsListedIn, opaque, tableNameAt, write } from './context';
import { readSource } from './read-insert';
import { emptyTable } from './read-variables';

const OTHER_OBJECTS = [
  'index',
  'schema',
  'database',
  'sequence',
  'type',
  'role',
  'user',
  'stage',
  'format',
  'extension',
  'statistics',
  'policy',
  'tag',
  'warehouse',
];
const LAYOUT_WORDS = ['by', 'key', 'distkey', 'sortkey', 'index', 'ttl'];

/** CREATE of a table or a view, and the statements that do the same under another verb. */
export function readCreate(tokens: Tokens, context: Context): Statement[] {
  const { reader } = context;
  const kindAt = findTop(
    tokens,
    oneOf(
      'table',
      'view',
      'function',
      'procedure',
      'trigger',
      'stream',
      'pipe',
      'model',
      'dictionary',
      ...OTHER_OBJECTS,
    ),
  );
  const kind = tokens[kindAt];
  if (is(kind, ...OTHER_OBJECTS) && !hasQuery(tokens)) return [];
  if (!is(kind, 'table', 'view') || is(tokens[kindAt + 1], 'function'))
    return opaque(`the ${kind?.value ?? 'object'} that it creates`);

  const [name, end] = tableNameAt(tokens, skipWords(tokens, kindAt + 1, 'if', 'not', 'exists'), context);
  const isTemporary = tokens
    .slice(0, kindAt)
    .some((token) => is(token, 'temp', 'temporary', 'volatile', 'cache'));
  const [head, body] = cut(
    tokens,
    (token, at) =>
      is(token, 'select') ||
      (is(token, 'as') &&
        (startsQuery(tokens, at + 1) || is(tokens[at + 1], 'values', 'table', 'pivot', 'unpivot'))),
    end,
  );
  const clauses = head.slice(is(head[end], 'on') && is(head[end + 1], 'cluster') ? end + 3 : end);
  const list = is(clauses[0], '(') ? inside(clauses, 0) : [];
  reader.skip(head);
  if (body.length === 0)
    return readBodiless(name, is(list[0], 'like') ? list : clauses, isTemporary, context);

  const query = readSource(withoutOptions(body.slice(is(body[0], 'as') ? 1 : 0), context), context);
  const isByName =
    reader.dialect.scripts.createsByName && (is(kind, 'table') || is(tokens[kindAt - 1], 'materialized'));
  const columns = isByName ? [] : columnsListedIn(list, context);
  const own = write(name, 'defines', query, {
    columns,
    isTemporary,
    layout: layoutIn(clauses.slice(list.length)),
  });
  // ClickHouse's materialized view writes its rows to another table.
  const to = findTop(clauses, oneOf('to'));
  return to < clauses.length
    ? [write(tableNameAt(clauses, to + 1, context)[0], 'by-name', query), own]
    : [own];
}

/** A clone, a table like another, or an empty one. Only a temporary one's columns are worth knowing. */
function readBodiless(
  name: Name[],
  clauses: Tokens,
  isMarkedTemporary: boolean,
  context: Context,
): Statement[] {
  const at = skipWords(clauses, 0, 'shallow', 'deep');
  const isCopy = is(clauses[at], 'clone', 'copy');
  if (isCopy || is(clauses[at], 'like', 'as')) {
    const query = selectAllFrom({
      kind: 'table',
      name: tableNameAt(clauses, skipWords(clauses, at + 1, 'as'), context)[0],
    });
    const statement = write(name, 'defines', query, { isTemporary: isMarkedTemporary, isEmpty: !isCopy });
    return isCopy || statement.target?.isTemporary ? [statement] : [];
  }
  const isTemporary = isMarkedTemporary || name.at(-1)?.text.startsWith('#');
  return isTemporary && is(clauses[0], '(') ? emptyTable(name, inside(clauses, 0), context) : [];
}

/** Without `WITH NO DATA`, `WITH CHECK OPTION` and the like. */
export function withoutOptions(tokens: Tokens, { reader }: Context): Tokens {
  const [query, options] = cut(
    tokens,
    (token, at) =>
      (is(token, 'with') &&
        is(tokens[at + 1], 'no', 'data', 'check', 'cascaded', 'local', 'read') &&
        !is(tokens[at + 2], 'time')) ||
      (is(token, 'distributed') && is(tokens[at + 1], 'by', 'randomly', 'replicated')),
    1,
  );
  reader.skip(options);
  return query;
}

/** The names after PARTITION BY, CLUSTER BY, SORTKEY and the like. */
function layoutIn(clauses: Tokens): Name[] {
  const [, keys] = cut(clauses, oneOf(...LAYOUT_WORDS));
  const [own] = cut(
    keys,
    oneOf('options', 'comment', 'tblproperties', 'settings', 'with', 'location', 'stored'),
  );
  return own
    .filter((token, at) => isName(token) && !is(token, ...LAYOUT_WORDS) && !is(own[at + 1], '(', '=', 'by'))
    .map(nameIn);
}

/** ALTER moves no data, unless it redefines a view, changes rows, or puts one table in another's place. */
export function readAlter(
  tokens: Tokens,
  context: Context,
  readOther: (tokens: Tokens) => Statement[],
): Statement[] {
  if (hasQuery(tokens) && tokens.slice(1, 3).some((token) => is(token, 'view')))
    return readCreate(tokens, context);
  if (!is(tokens[1], 'table', 'view')) return [];
  const start = skipWords(tokens, 2, 'if', 'exists', 'only');
  const [, end] = tableNameAt(tokens, start, context);
  const [verb, ...rest] = tokens.slice(is(tokens[end], 'on') ? end + 3 : end);
  const name = tokens.slice(start, end);
  context.reader.skip(tokens.slice(0, tokens.length - rest.length));
  if (is(verb, 'update')) return readOther(compose`update ${name} set ${rest}`);
  if (is(verb, 'delete')) return readOther(compose`delete from ${name} ${rest}`);
  const moves =
    is(verb, 'swap', 'switch', 'exchange', 'append', 'replace', 'attach', 'move', 'rename') || hasQuery(rest);
  return moves ? opaque('a table that is swapped or renamed') : [];
}

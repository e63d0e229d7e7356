import {
  commaList,
  compose,
  cut,
  findTop,
  hasQuery,
  hasTop,
  inside,
  nameIn,
  oneOf,
  skipWords,
  startsQuery,
  type Tokens,
} from '../parse/token-lists';
import { literal, type Name, type Query, type Statement, select, selectAllFrom, subquery } from '../syntax';
import { is, isName } from '../tokens';
import { type Context, check, columnsListedIn, opaque, setVariables, write } from './context';
import { readAssignments } from './read-assignments';

/** A temporary table, from the list of its columns. */
export function emptyTable(name: Name[], list: Tokens, context: Context): Statement[] {
  const columns = columnsListedIn(list, context);
  const parts = commaList(list);
  const identities = parts
    .filter((part) => hasTop(part, 'identity') && context.reader.dialect.scripts.skipsGeneratedColumns)
    .map(([first]) => nameIn(first));
  const query = select({ items: columns.map(() => ({ expr: literal('null') })) });
  return [
    write(name, 'defines', query, { columns, identities, isTemporary: true, isEmpty: true }),
    ...(parts.some((part) => is(part[1], 'as')) ? opaque('a computed column of a temporary table') : []),
  ];
}

/** A cursor is a temporary table. */
function defineCursor(name: Name, tokens: Tokens, context: Context): Statement[] {
  const { reader } = context;
  const [head, rest] = cut(tokens, (token, at) => is(token, 'for', 'is') && startsQuery(tokens, at + 1));
  const [query, tail] = cut(
    rest.slice(1),
    (token, at) => is(token, 'for') && is(rest[at + 2], 'read', 'update'),
  );
  reader.skip([...head, ...tail]);
  if (query.length === 0) return is(tokens[0], 'open') ? readCursorArguments(tokens.slice(2), context) : [];
  const parameters = commaList(inside(head, findTop(head, oneOf('(')))).flatMap((part) =>
    readDeclaration(part.slice(0, 1), context),
  );
  return [...parameters, write([name], 'defines', reader.query(query), { isTemporary: true })];
}

/** A cursor is resolved where it is declared, before its arguments are known. */
function readCursorArguments(tokens: Tokens, { reader }: Context): Statement[] {
  reader.skip(tokens);
  return tokens.some((token) => isName(token)) ? opaque('the arguments of a cursor') : [];
}

/** DECLARE and LET, and a bare `name := value`, without the verb. */
export function readDeclaration(tokens: Tokens, context: Context): Statement[] {
  if (hasTop(tokens, 'cursor'))
    return defineCursor(nameIn(tokens[is(tokens[0], 'cursor') ? 1 : 0]), tokens, context);
  const { reader } = context;
  return (reader.dialect.scripts.splitsOnKeywords ? commaList(tokens) : [tokens]).flatMap((part) => {
    const table = findTop(part, oneOf('table'));
    const [head, value] = cut(part, oneOf('=', 'default'));
    reader.skip(head);
    if (is(part[table + 1], '(')) return emptyTable([nameIn(part[0])], inside(part, table + 1), context);
    const names = [nameIn(head[0])];
    for (let at = 1; is(head[at], ','); at += 2) names.push(nameIn(head[at + 1]));
    const [expr = literal('null')] = reader.expressions(value.slice(1));
    return setVariables(names, select({ items: names.map(() => ({ expr })) }), context);
  });
}

/** SET gives a variable its value, or changes a setting of the session. */
export function readSet(tokens: Tokens, context: Context): Statement[] {
  const rest = tokens.slice(skipWords(tokens, 1, 'variable', 'var'));
  if (hasTop(rest, 'cursor')) return readDeclaration(rest, context);
  const isVariable = rest.some(
    ({ kind, value }) => kind === 'word' && (/^[@$]/.test(value) || context.variables.has(value)),
  );
  if (!hasTop(rest, '=') || !(isVariable || hasQuery(rest))) return [];
  context.reader.skip(tokens.slice(0, -rest.length));
  const assignments = readAssignments(rest, context);
  const items = assignments.map(({ expr }) => ({ expr }));
  return [
    setVariables(
      assignments.flatMap(({ path }) => path.slice(0, 1)),
      select({ items }),
      context,
    ),
  ];
}

export function variablesIn(tokens: Tokens, { reader }: Context): Name[] {
  reader.skip(tokens);
  return commaList(tokens).map((part) => nameIn(part.findLast((token) => isName(token))));
}

/** One variable for several columns is a record. */
export function selectInto(names: Name[], query: Query, context: Context): Statement {
  return setVariables(
    names,
    names.length === 1 ? select({ items: [{ expr: subquery(query) }] }) : query,
    context,
  );
}

export function readFetch(tokens: Tokens, context: Context): Statement[] {
  const [head, into] = cut(tokens, oneOf('into', 'bulk'));
  if (into.length === 0) return [];
  context.reader.skip(head);
  const rows = selectAllFrom({ kind: 'table', name: [nameIn(head.at(-1))] });
  return [selectInto(variablesIn(into, context), rows, context)];
}

export function readOpen(tokens: Tokens, context: Context): Statement[] {
  return hasTop(tokens, 'for') && !hasQuery(tokens)
    ? readCondition(tokens, context)
    : defineCursor(nameIn(tokens[1]), tokens, context);
}

/** `FOR row IN (query)`, over a cursor, or over a range. */
export function readLoop(tokens: Tokens, context: Context): Statement[] {
  const [head, [, ...source]] = cut(tokens, oneOf('in'));
  const names = variablesIn(head.slice(1), context);
  context.reader.skip(head);
  if (startsQuery(source, 0)) return [selectInto(names, context.reader.query(source), context)];
  if (is(source[0], 'array'))
    return readDeclaration(compose`${head.slice(1, 2)} = unnest(${source.slice(1)})`, context);
  if (isName(source[0]) && !is(source[0], 'execute') && (source.length === 1 || is(source[1], '('))) {
    const rows = selectAllFrom({ kind: 'table', name: [nameIn(source[0])] });
    return [selectInto(names, rows, context), ...readCursorArguments(source.slice(1), context)];
  }
  return [...readCondition(compose`in ${source}`, context), ...readDeclaration(head.slice(1), context)];
}

/** A statement that moves no data needs nothing but the queries within it. */
export function readCondition(tokens: Tokens, { reader }: Context): Statement[] {
  if (is(tokens[0], 'in', 'open', 'return') && hasTop(tokens, 'execute'))
    return opaque('SQL that a cursor runs from a string');
  const queries: Tokens[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const query =
      is(tokens[at], '(') && is(tokens[at + 1], 'select', 'with') ? inside(tokens, at) : undefined;
    if (query) queries.push(compose`exists (${query})`);
    else reader.skip(tokens.slice(at, at + 1));
    at += query?.length ?? 0;
  }
  return queries.length > 0 ? [check(reader.expressions(...queries))] : [];
}

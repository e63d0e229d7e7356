import {
  commaList,
  compose,
  cut,
  findTop,
  hasTop,
  inside,
  nameIn,
  oneOf,
  sections,
  skipWords,
  startsQuery,
  type Tokens,
} from '../parse/token-lists';
import { call, crossJoin, type Expr, type Query, type Statement, select, star, type Target } from '../syntax';
import { closerOf, is } from '../tokens';
import { type Context, columnsListedIn, exported, opaque, tableNameAt, write } from './context';
import { columnIn, readAssignments } from './read-assignments';
import { cutReturning, readReturning } from './read-returning';
import { afterVerb } from './read-update';
import { readUpsert } from './read-upsert';

export function readInsert(whole: Tokens, context: Context): Statement[] {
  const { reader } = context;
  const [kept, returning] = cutReturning(whole, context);
  const tokens = afterVerb(kept, context, 'overwrite', 'into', 'table');
  if (is(tokens[0], 'all', 'first') && is(tokens[1], 'into', 'when')) return readInsertAll(tokens, context);
  const [head, rest] = cut(
    tokens,
    (token, at) =>
      startsQuery(tokens, at) ||
      (is(token, 'value') && is(tokens[at + 1], '(') && !is(tokens[at - 1], 'system', 'user')) ||
      is(token, 'values', 'set', 'table', 'exec', 'execute', 'format'),
    1,
  );
  if (is(head[skipWords(head, 0, 'local')], 'directory')) {
    const [directory, query] = cut(tokens, (_, at) => startsQuery(tokens, at));
    reader.skip(directory);
    return exported(reader.query(query));
  }
  if (is(rest[0], 'exec', 'execute')) return opaque('the rows of a stored procedure');
  if (is(head[0], 'function') || is(rest[0], 'format')) return opaque('an INSERT from or into a file');
  if (is(head.at(-1), 'default')) return [];

  const [source, upsert] = cut(
    rest,
    (token, at) =>
      (is(token, 'on') && is(rest[at + 1], 'conflict', 'duplicate') && !is(rest[at + 2], '.', '=')) ||
      (is(token, 'log') && is(rest[at + 1], 'errors')),
  );
  const { alias, ...target } = readTarget(head, context);
  // MySQL's `VALUES (...) AS new`.
  const [rows, [, newName, newColumns]] = is(source[0], 'values', 'value')
    ? cut(source, oneOf('as'))
    : [source, []];
  if (newColumns) return opaque('new rows whose columns are renamed');
  const insert = is(rows[0], 'set')
    ? readInsertSet(rows, target, context)
    : write(target.name, target.mode, readSource(rows, context), target);
  const table = { kind: 'table' as const, name: target.name, alias };
  return [
    insert,
    ...readUpsert(upsert, insert, { table, newName: newName && nameIn(newName) }, context),
    ...readReturning(returning, table, { joins: [crossJoin(table)] }, context),
  ];
}

/** The table's name and all that stands between it and the rows. */
function readTarget(
  head: Tokens,
  context: Context,
): Pick<Target, 'name' | 'mode' | 'columns' | 'partitions'> & { alias?: Target['name'][number] } {
  const [name, end] = tableNameAt(head, 0, context);
  const clauses = cut(head.slice(end), oneOf('replace'))[0];
  context.reader.skip(head);
  const list = findTop(clauses, (token, at) => is(token, '(') && !is(clauses[at - 1], 'partition', 'with'));
  const partitions = commaList(inside(clauses, findTop(clauses, oneOf('partition')) + 1));
  const listed = inside(clauses, list);
  const columns = is(listed[0], '*') ? [] : columnsListedIn(listed, context);
  const dynamic = partitions.filter((part) => part.length === 1).map(([column]) => nameIn(column));
  const isAppended = (column: { text: string }): boolean =>
    columns.length > 0 &&
    context.reader.dialect.scripts.appendsPartitions &&
    !columns.some(({ text }) => text.toLowerCase() === column.text.toLowerCase());
  return {
    name,
    alias: is(clauses[0], 'as') ? nameIn(clauses[1]) : undefined,
    mode: clauses.some((token, at) => is(token, 'by') && is(clauses[at + 1], 'name'))
      ? 'by-name'
      : 'by-position',
    columns: [...columns, ...dynamic.filter(isAppended)],
    partitions: partitions.filter((part) => part.length > 1).map(([column]) => nameIn(column)),
  };
}

export function readSource(tokens: Tokens, { reader }: Context): Query {
  if (is(tokens[0], 'table')) return reader.query(compose`select * from ${tokens.slice(1)}`);
  if (!is(tokens[0], 'values', 'value')) return reader.query(tokens);
  reader.skip(tokens.slice(0, 1));
  return reader.query(
    compose`values ${tokens.slice(1).filter((token, at) => !(is(token, 'row') && token.depth === tokens[0]?.depth && is(tokens[at + 2], '(')))}`,
  );
}

function readInsertSet(tokens: Tokens, { name }: Pick<Target, 'name'>, context: Context): Statement {
  const assignments = readAssignments(tokens.slice(1), context);
  const columns = assignments.flatMap((assignment) => columnIn(assignment, name) ?? []);
  return write(name, 'by-position', select({ items: assignments.map(({ expr }) => ({ expr })) }), {
    columns,
  });
}

/** `INSERT ALL` and `INSERT FIRST`: each INTO is a select over the one source. */
function readInsertAll(tokens: Tokens, context: Context): Statement[] {
  const { reader } = context;
  const [head, source] = cut(
    tokens,
    (token, at) =>
      (startsQuery(tokens, at) && !is(token, '(')) ||
      (is(token, '(') &&
        startsQuery(tokens, at) &&
        is(tokens[at - 1], ')') &&
        closerOf(tokens, at) === tokens.length - 1),
  );
  const joins = [crossJoin({ kind: 'derived', query: reader.query(source) })];
  reader.skip(head.slice(0, 1));
  const earlier: Expr[] = [];
  let where: Expr[] = [];
  return sections(head, oneOf('when', 'else', 'into'))
    .slice(1)
    .flatMap((clause) => {
      if (!is(clause[0], 'into')) {
        const own = reader.expressions(cut(clause.slice(1), oneOf('then'))[0]);
        const missed = is(head[0], 'first') || is(clause[0], 'else') ? earlier : [];
        where = [...missed.map((condition) => call('not', condition)), ...own];
        earlier.push(...own);
        return [];
      }
      const [named, values] = cut(clause.slice(1), oneOf('values'));
      const exprs = values.length > 0 ? reader.expressions(...commaList(inside(values, 1))) : [star()];
      const { alias: _alias, ...target } = readTarget(named, context);
      return write(
        target.name,
        target.mode,
        select({ items: exprs.map((expr) => ({ expr })), joins, where }),
        target,
      );
    });
}

const AFTER_SELECT_LIST = [
  'lateral',
  'where',
  'group',
  'having',
  'window',
  'order',
  'distribute',
  'sort',
  'cluster',
  'limit',
];

/** Hive's `FROM t INSERT ... SELECT ... INSERT ... SELECT ...`, as ordinary inserts. */
export function readFromFirst(tokens: Tokens, context: Context): Statement[] {
  const [from = [], ...inserts] = sections(tokens, oneOf('insert'));
  return inserts.flatMap((insert) => {
    const [list, rest] = cut(insert, oneOf(...AFTER_SELECT_LIST), findTop(insert, oneOf('select')));
    return readInsert([...list, ...from, ...rest], context);
  });
}

export const isFromFirstInsert = (tokens: Tokens): boolean =>
  is(tokens[0], 'from') && hasTop(tokens, 'insert');

import { groupBy } from '@/engine/base/collections';
import { compose, cut, findTop, oneOf, skipWords, type Tokens } from '../parse/token-lists';
import { type From, type Join, type Name, type Select, type Statement, select } from '../syntax';
import { closerOf, is } from '../tokens';
import { type Context, opaque, write } from './context';
import { type Assignment, columnIn, isSameName, readAssignments } from './read-assignments';
import { cutReturning, readReturning } from './read-returning';

type Table = From & { kind: 'table' };

const TAIL = ['where', 'order', 'limit', 'option'];

/** What follows the verb and its modifiers. */
export function afterVerb(tokens: Tokens, { reader }: Context, ...modifiers: string[]): Tokens {
  let at = skipWords(
    tokens,
    1,
    'low_priority',
    'high_priority',
    'delayed',
    'quick',
    'ignore',
    'or',
    'replace',
    'abort',
  );
  if (is(tokens[at], 'top')) at = is(tokens[at + 1], '(') ? closerOf(tokens, at + 1) + 1 : at + 2;
  at = skipWords(tokens, at, 'percent', ...modifiers);
  reader.skip(tokens.slice(0, at));
  return tokens.slice(at);
}

export function readUpdate(whole: Tokens, context: Context): Statement[] {
  if (is(whole[1], 'statistics')) return [];
  const [tokens, returning] = cutReturning(whole, context);
  const [head, rest] = cut(afterVerb(tokens, context), oneOf('set'));
  const [changes, tail] = cut(
    rest.slice(1),
    (token, at) => is(token, ...TAIL) || (is(token, 'from') && !is(rest[at], 'distinct')),
  );
  // Teradata and SQLite put FROM before SET.
  const [named, early] = cut(head, oneOf('from'));
  const { rows, target } = readRows(named, [...early, ...tail], context);
  if (!target) return opaque('an UPDATE of a subquery');
  const tables = context.reader.dialect.scripts.updatesAnyJoinedTable ? tablesIn(rows.joins) : [target];

  const assignments = readAssignments(changes, context);
  if (assignments.some(({ path }) => path[0]?.text.startsWith('@')))
    return opaque('an UPDATE that sets a variable');
  const ownerOf = (assignment: Assignment): Table | Assignment =>
    tables.length === 1
      ? target
      : (tables.find((table) => isSameName(calledBy(table), assignment.path.at(-2))) ?? assignment);
  const writes = [...groupBy(assignments, ownerOf)].map(([owner, own]) => {
    const table = 'kind' in owner ? owner : target;
    const items = own.map((assignment) => ({
      expr: assignment.expr,
      alias: columnIn(assignment, [table.alias, table.name.at(-1)]),
    }));
    const alternatives =
      table === owner ? undefined : tables.filter((other) => other !== target).map(({ name }) => name);
    return write(table.name, 'by-name', select({ ...rows, items }), { alternatives });
  });
  return [...writes, ...readReturning(returning, target, rows, context)];
}

export function readDelete(whole: Tokens, context: Context): Statement[] {
  const [tokens, returning] = cutReturning(whole, context);
  const [named, tail] = cut(afterVerb(tokens, context, 'from'), oneOf('from', 'using', ...TAIL));
  const { rows, target } = readRows(
    cut(named, (token, at) => is(token, ',') || (is(token, '.') && is(named[at + 1], '*')))[0],
    tail,
    context,
  );
  if (is(tail[0], 'from', 'using')) context.reader.skip(named.slice(findTop(named, oneOf(','))));
  if (!target) return [{ query: rows, target: null, isIdle: true }];
  return [write(target.name, 'by-name', rows), ...readReturning(returning, target, rows, context)];
}

/** The rows that an UPDATE or a DELETE sees. Its table may be one of those after FROM, named by its alias. */
function readRows(
  named: Tokens,
  tail: Tokens,
  { reader }: Context,
): { rows: Select; target: Table | undefined } {
  const own = reader.tables(named);
  const hasFrom = is(tail[0], 'from', 'using');
  const cursor = findTop(
    tail,
    (token, at) => is(token, 'where') && is(tail[at + 1], 'current') && is(tail[at + 2], 'of'),
  );
  reader.skip(tail.slice(cursor));
  const clauses = tail.slice(hasFrom ? 1 : 0, cursor);
  const others = reader.select(
    hasFrom ? compose`select 1 from ${clauses}` : compose`select 1 from t ${clauses}`,
  );
  const joins = hasFrom ? others.joins : [];
  const first = own[0]?.from;
  const isListed = (from: From): boolean =>
    first?.kind === 'table' &&
    !first.alias &&
    isSameName(calledBy(from), first.name.at(-1)) &&
    (from.kind !== 'table' || from.alias !== undefined || isSameTable(from.name, first.name));
  const sameTables =
    first?.kind === 'table' && !first.alias && reader.dialect.scripts.splitsOnKeywords
      ? tablesIn(joins).filter(({ name }) => isSameTable(name, first.name))
      : [];
  const listed = sourcesIn(joins).find(isListed) ?? (sameTables.length === 1 ? sameTables[0] : undefined);
  if (listed) reader.skip(named);
  const target = listed ?? first;
  return {
    rows: { ...others, items: [], joins: listed ? joins : [...own, ...joins] },
    target: target?.kind === 'table' ? target : undefined,
  };
}

const calledBy = (from: From): Name | undefined =>
  from.alias ?? (from.kind === 'table' ? from.name.at(-1) : undefined);

function isSameTable(a: Name[], b: Name[]): boolean {
  return a
    .slice(-Math.min(a.length, b.length))
    .every((part, at, shared) => isSameName(part, b.at(at - shared.length)));
}

function sourcesIn(joins: Join[]): From[] {
  return joins.flatMap(({ from }) => (from.kind === 'joined' ? sourcesIn(from.joins) : from));
}

function tablesIn(joins: Join[]): Table[] {
  return sourcesIn(joins).filter((from) => from.kind === 'table');
}

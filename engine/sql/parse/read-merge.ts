import {
  crossJoin,
  type Expr,
  type From,
  type Item,
  type Name,
  type Statement,
  select,
  star,
  type Target,
} from '../syntax';
import { type Fields, membersOf, nameOf, open, type Reader } from './ast';
import { readAll, readExpression } from './read-expression';
import { readFrom } from './read-from';
import { withCtes } from './read-query';

/** Each action becomes a select over the source joined to the target. */
export function readMerge(merge: Fields, reader: Reader): Statement[] {
  const [target, source] = [readFrom(merge.this, reader), readFrom(merge.using, reader)];
  if (target.kind !== 'table')
    return [{ query: { kind: 'unreadable', what: 'a MERGE into a subquery' }, target: null }];
  const joins = [crossJoin(source), { ...crossJoin(target), on: readAll(merge.on, reader) }];

  return membersOf(open(merge.whens)[1]).map((clause) => {
    const [, when] = open(clause);
    const [, ...operands] = membersOf(open(when.then)[1]);
    const { items, mode } = readAction(operands, source, reader);
    const query = select({ items, joins, where: readAll(when.condition, reader) });
    return {
      query: withCtes(open(merge.with_)[1], query, reader),
      target: { name: target.name, mode, columns: [], isTemporary: false },
    };
  });
}

/** What follows UPDATE or INSERT: assignments, a star, values, or columns and values. */
function readAction(
  operands: unknown[],
  source: From,
  reader: Reader,
): { items: Item[]; mode: Target['mode'] } {
  const [first = [], second] = operands
    .filter((operand) => open(operand)[0] === 'tuple')
    .map((tuple) => membersOf(open(tuple)[1]));
  if (second)
    return {
      items: second.map((value, at) => assignment(nameOf(first[at], reader), value, reader)),
      mode: 'by-name',
    };
  if (operands.length > 0 && first.length === 0) {
    const qualifier = source.alias ? [source.alias] : source.kind === 'table' ? source.name : [];
    // `INSERT *` matches names, and BigQuery's `INSERT ROW` matches positions.
    const isRow = nameOf(operands[0], reader)?.text.toUpperCase() === 'ROW';
    return { items: [{ expr: star(qualifier) }], mode: isRow ? 'by-position' : 'by-name' };
  }
  if (!first.every((member) => open(member)[0] === 'eq')) {
    return { items: readAll(first, reader).map((expr: Expr) => ({ expr })), mode: 'by-position' };
  }
  const pairs = first.map((member) => open(member)[1]);
  return {
    items: pairs.map(({ left, right }) => assignment(nameOf(left, reader), right, reader)),
    mode: 'by-name',
  };
}

export function assignment(column: Name | undefined, value: unknown, reader: Reader): Item {
  const alias =
    column && !column.isQuoted ? { ...column, text: column.text.split('.').at(-1) ?? '' } : column;
  return { expr: readExpression(value, reader), alias };
}

/** `ON CONFLICT DO UPDATE`, which calls the rows that were to be inserted `excluded`. */
export function readUpsert(clause: unknown, { query, target }: Statement, reader: Reader): Statement[] {
  const { action, where_: condition } = open(clause)[1];
  const changes = membersOf(open(action)[1])
    .map((member) => open(member)[1])
    .map(({ left, right }) => assignment(nameOf(left, reader), right, reader))
    .filter((item) => !repeatsInsert(item));
  if (!target || changes.length === 0) return [];
  if (target.columns.length === 0)
    return [{ query: { kind: 'unreadable', what: 'ON CONFLICT without a column list' }, target: null }];
  const tables: From[] = [
    { kind: 'table', name: target.name },
    { kind: 'derived', query, alias: { text: 'excluded' }, columnAliases: target.columns },
  ];
  return [
    {
      query: select({ items: changes, joins: tables.map(crossJoin), where: readAll(condition, reader) }),
      target: { ...target, mode: 'by-name', columns: [] },
    },
  ];
}

function repeatsInsert({ expr, alias }: Item): boolean {
  const written = expr.kind === 'reference' ? expr.parts.map(({ text }) => text).join('.') : '';
  return written.toLowerCase() === `excluded.${alias?.text}`.toLowerCase();
}

import {
  crossJoin,
  type Expr,
  type From,
  type Item,
  type Name,
  type Query,
  type Statement,
  select,
  star,
} from '../syntax';
import { type Fields, fieldsOf, listOf, membersOf, nameOf, namesOf, open, type Reader } from './ast';
import { readAll, readExpression } from './read-expression';
import { readFrom, readJoins, readTableName } from './read-from';
import { isQueryKind, readQuery, readValues, withCtes } from './read-query';

type Target = NonNullable<Statement['target']>;

/** Statements that may move data in ways that cannot be seen. Others, such as GRANT and DROP, move none. */
const OPAQUE_KINDS = new Set([
  'command',
  'raw',
  'create_procedure',
  'create_function',
  'create_task',
  'execute',
  'multitable_inserts',
  'copy',
]);

export function readStatements(node: unknown, reader: Reader): Statement[] {
  const [kind, fields] = open(node);
  const write = (table: unknown, mode: Target['mode'], query: Query, columns: Name[] = []): Statement => ({
    query: withCtes(fields.with ?? fields.with_cte, query, reader),
    target: {
      name: readTableName(fieldsOf(table), reader),
      mode,
      columns,
      isTemporary: fields.temporary === true,
    },
  });

  switch (kind) {
    case 'annotated':
      return readStatements(fields.this, reader);
    case 'create_view':
    case 'create_table': {
      const columns = namesOf(
        listOf(fields.columns).map((column) => fieldsOf(column).name),
        reader,
      );
      const body =
        fields.query ?? fields.as_select ?? (fields.clone_source && { table: fields.clone_source });
      return body ? [write(fields.name, 'defines', readQuery(body, reader), columns)] : [];
    }
    case 'insert': {
      const query = fields.query
        ? readQuery(fields.query, reader)
        : readValues(listOf(fields.values).map(listOf), reader);
      return [
        write(
          fields.table,
          fields.by_name ? 'by-name' : 'by-position',
          query,
          namesOf(fields.columns, reader),
        ),
      ];
    }
    case 'update':
    case 'delete': {
      const items = listOf(fields.set)
        .map(listOf)
        .map(([column, value]) => assignment(nameOf(column, reader), value, reader));
      const table = { ...fieldsOf(fields.table), ...(fields.alias ? { alias: fields.alias } : {}) };
      const others = [
        ...membersOf(fields.from_clause),
        ...listOf(fields.using).map((used) => ({ table: used })),
      ];
      const joins = readJoins([{ table }, ...others], { joins: fields.from_joins }, reader);
      return [
        write(
          table,
          'by-name',
          select({ items, joins, where: readAll(fieldsOf(fields.where_clause).this, reader) }),
        ),
      ];
    }
    case 'merge':
      return readMerge(fields, reader);
    default:
      return readOther(kind, fields, node, reader);
  }
}

function readOther(kind: string, fields: Fields, node: unknown, reader: Reader): Statement[] {
  if (!isQueryKind(kind) && !OPAQUE_KINDS.has(kind)) return [];
  const query: Query = isQueryKind(kind)
    ? readQuery(node, reader)
    : { kind: 'unreadable', what: 'a procedural or dynamic statement' };
  const into = fieldsOf(fields.into);
  const name = into.this ? readTableName(open(into.this)[1], reader) : [];
  return [
    {
      query,
      target:
        name.length > 0 ? { name, mode: 'defines', columns: [], isTemporary: into.temporary === true } : null,
    },
  ];
}

/** Each action becomes a select over the source joined to the target. */
function readMerge(merge: Fields, reader: Reader): Statement[] {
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
    return { items: [{ expr: star(qualifier) }], mode: 'by-name' };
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

function assignment(column: Name | undefined, value: unknown, reader: Reader): Item {
  const alias =
    column && !column.isQuoted ? { ...column, text: column.text.split('.').at(-1) ?? '' } : column;
  return { expr: readExpression(value, reader), alias };
}

import { literal, type Name, type Query, type Statement, select, type Target } from '../syntax';
import { type Fields, fieldsOf, listOf, membersOf, nameOf, namesOf, open, type Reader } from './ast';
import { readAll, readExpression } from './read-expression';
import { readJoins, readTableName } from './read-from';
import { assignment, readMerge, readUpsert } from './read-merge';
import { isQueryKind, readQuery, readValues, withCtes } from './read-query';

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
  const write = (table: unknown, mode: Target['mode'], query: Query, columns: Name[] = []): Statement => {
    const name = readTableName(fieldsOf(table), reader);
    const partitions = listOf(fields.partition)
      .map(listOf)
      .flatMap(([column, value]) => (value ? namesOf(column, reader) : []));
    return {
      query: withCtes(fields.with ?? fields.with_cte, query, reader),
      target: { name, mode, columns, partitions, isTemporary: isTemporary(name, fields) },
    };
  };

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
      const empty = select({ items: columns.map(() => ({ expr: literal('null') })) });
      const statement = write(fields.name, 'defines', body ? readQuery(body, reader) : empty, columns);
      return body || (statement.target?.isTemporary && columns.length > 0) ? [statement] : [];
    }
    case 'insert': {
      const query = fields.query
        ? readQuery(fields.query, reader)
        : readValues(listOf(fields.values).map(listOf), reader);
      const insert = write(
        fields.table,
        fields.by_name ? 'by-name' : 'by-position',
        query,
        namesOf(fields.columns, reader),
      );
      return [insert, ...readUpsert(fields.on_conflict, insert, reader)];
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
    case 'declare':
      return membersOf(fields)
        .map((item) => open(item)[1])
        .map((item) => setVariable(item.this, item.default, reader));
    case 'set_statement':
      return listOf(fields.items)
        .map(fieldsOf)
        .map(({ name, value }) => setVariable(name, value, reader));
    case 'alter_table':
      return listOf(fields.actions).some((action) => ['SwapWith', 'RenameTable'].includes(open(action)[0]))
        ? [{ query: { kind: 'unreadable', what: 'a table that is swapped or renamed' }, target: null }]
        : [];
    case 'merge':
      return readMerge(fields, reader);
    default:
      return readOther(kind, fields, node, reader);
  }
}

/** Redshift and SQL Server mark a temporary table with `#`. */
function isTemporary(name: readonly Name[], { temporary }: Fields): boolean {
  return temporary === true || (name.at(-1)?.text.startsWith('#') ?? false);
}

function setVariable(name: unknown, value: unknown, reader: Reader): Statement {
  const text = `@${nameOf(name, reader)?.text.replace(/^@/, '') ?? ''}`;
  return {
    query: select({ items: [{ expr: value ? readExpression(value, reader) : literal('null') }] }),
    target: { name: [{ text }], mode: 'defines', columns: [], isTemporary: true },
  };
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
        name.length > 0 ? { name, mode: 'defines', columns: [], isTemporary: isTemporary(name, into) } : null,
    },
  ];
}

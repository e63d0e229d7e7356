import { crossJoin, type Expr, type From, type Join, type Name, type Pivot, type Unpivot } from '../syntax';
import {
  type Fields,
  fieldsOf,
  listOf,
  membersOf,
  nameOf,
  namesOf,
  open,
  type Reader,
  splitDots,
} from './ast';
import { readAll, readExpression, readItem } from './read-expression';
import { isQueryKind, readQuery } from './read-query';

export function readTableName(table: Fields, reader: Reader): Name[] {
  const parts = namesOf([table.catalog, table.schema, table.name], reader);
  return parts.length <= 2 ? parts.flatMap(splitDots) : parts;
}

export function readFrom(node: unknown, reader: Reader): From {
  const [kind, fields] = open(node);
  const from = readUnaliased(kind, fields, node, reader);
  const columnAliases = namesOf(fields.column_aliases ?? fields.alias_columns, reader);
  return {
    ...from,
    alias: nameOf(fields.alias ?? fields.table_alias, reader) ?? from.alias,
    columnAliases: columnAliases.length > 0 ? columnAliases : from.columnAliases,
  };
}

function readUnaliased(kind: string, fields: Fields, node: unknown, reader: Reader): From {
  switch (kind) {
    case 'table':
      return { kind: 'table', name: readTableName(fields, reader) };
    case 'column':
    case 'identifier':
    case 'dot': {
      const expr = readExpression(node, reader);
      return expr.kind === 'reference'
        ? { kind: 'table', name: expr.parts }
        : { kind: 'unreadable', what: 'a table expression' };
    }
    case 'alias':
    case 'lateral':
    case 'paren':
    case 'annotated':
    case 'table_sample':
    case 'subquery':
      return readFrom(fields.this, reader);
    case 'joined_table':
      return { kind: 'joined', joins: readJoins([fields.left], fields, reader) };
    case 'unnest': {
      const counter = fields.with_ordinality
        ? (nameOf(fields.offset_alias, reader) ?? { text: 'offset' })
        : undefined;
      return {
        kind: 'function',
        name: kind,
        args: readAll([fields.this, ...listOf(fields.expressions)], reader),
        counter,
      };
    }
    case 'at_index': {
      // Redshift's `t.items AS item AT position`.
      const { expr, alias } = readItem(fields.this, reader);
      const array = expr.kind === 'reference' ? { ...expr, parts: expr.parts.flatMap(splitDots) } : expr;
      return {
        kind: 'function',
        name: 'unnest',
        args: [array],
        alias,
        counter: nameOf(fields.expression, reader),
      };
    }
    case 'pivot':
      return fields.unpivot ? readShortUnpivot(fields, reader) : readPivot(fields, reader);
    case 'unpivot':
      return readUnpivot(fields, reader);
    case 'match_recognize':
      return { kind: 'unreadable', what: 'MATCH_RECOGNIZE' };
    default:
      return isQueryKind(kind)
        ? { kind: 'derived', query: readQuery(node, reader) }
        : readFunction(readExpression(node, reader));
  }
}

function readFunction(expr: Expr): From {
  if (expr.kind !== 'call') return { kind: 'unreadable', what: 'a table expression' };
  const [first] = expr.args;
  if (expr.name === 'table' && first?.kind === 'call') return readFunction(first);
  if ((expr.name === 'table' || expr.name === 'identifier') && first?.kind === 'literal') {
    return { kind: 'table', name: splitDots({ text: first.text.replaceAll(/['"]/g, '') }) };
  }
  return { kind: 'function', name: expr.name, args: expr.args };
}

/** The tables after FROM, then the joins and lateral views of the same node. */
export function readJoins(
  tables: unknown[],
  { joins, lateral_views: views }: Fields,
  reader: Reader,
): Join[] {
  return [
    ...tables.map((table) => crossJoin(readFrom(table, reader))),
    ...listOf(joins).map((join) => readJoin(fieldsOf(join), reader)),
    ...listOf(views).map((view) => crossJoin(readFrom({ lateral: view }, reader))),
  ];
}

function readJoin(join: Fields, reader: Reader): Join {
  const kind = String(join.kind).toLowerCase();
  const outer = (['left', 'right', 'full'] as const).find((side) => kind.includes(side));
  const isPivoted = listOf(join.pivots).length > 0;
  return {
    from: isPivoted ? { kind: 'unreadable', what: 'a PIVOT of a join' } : readFrom(join.this, reader),
    side: /semi|anti/.test(kind) ? 'semi' : (outer ?? 'inner'),
    on: [...readAll(join.on, reader), ...readAll(join.match_condition, reader)],
    using: kind.startsWith('natural') ? 'natural' : namesOf(join.using, reader),
  };
}

/** Both `t PIVOT (sum(x) FOR k IN (...))` and DuckDB's `PIVOT t ON k USING sum(x)`. */
function readPivot(pivot: Fields, reader: Reader): Pivot {
  const isShort = listOf(pivot.fields).length === 0;
  const keys = listOf(isShort ? pivot.expressions : pivot.fields);
  const [kind, list] = open(keys[0]);
  const values = keys.length === 1 && kind === 'in' ? listOf(list.expressions) : [];
  const isListed = values.length > 0 && values.every((value) => open(value)[0] !== 'pivot_any');
  const group = membersOf(open(pivot.group)[1]);
  return {
    kind: 'pivot',
    input: readFrom(pivot.this, reader),
    aggregates: listOf(isShort ? pivot.using : pivot.expressions).map((item) => readItem(item, reader)),
    keys: keys.map((key) => readExpression(open(key)[0] === 'in' ? open(key)[1].this : key, reader)),
    values: isListed ? values.map((value) => readItem(value, reader)) : null,
    groupBy: group.length > 0 ? readAll(group, reader) : null,
  };
}

function readUnpivot(unpivot: Fields, reader: Reader): Unpivot {
  return {
    kind: 'unpivot',
    input: readFrom(unpivot.this, reader),
    nameColumn: nameOf(unpivot.name_column, reader) ?? { text: 'name' },
    valueColumns: namesOf([unpivot.value_column ?? 'value', ...listOf(unpivot.extra_value_columns)], reader),
    groups: listOf(unpivot.columns).map((group) => {
      const { expr } = readItem(group, reader);
      return expr.kind === 'call' && expr.name === 'tuple' ? expr.args : [expr];
    }),
  };
}

/** DuckDB's `UNPIVOT t ON a, b INTO NAME n VALUE v`. */
function readShortUnpivot(unpivot: Fields, reader: Reader): Unpivot {
  const [, into] = open(unpivot.into);
  const [value, ...more] = listOf(into.expressions);
  const fields = {
    this: unpivot.this,
    columns: unpivot.expressions,
    name_column: into.this,
    value_column: value,
    extra_value_columns: more,
  };
  return readUnpivot(fields, reader);
}

import { wordSet } from '@/engine/base/words';
import { call, crossJoin, type Expr, type From, type Join, literal, type Name, unreadable } from '../syntax';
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
  unknownClauses,
  unlessEmpty,
} from './ast';
import { readClause } from './read-call';
import { readAll, readExpression, readItem } from './read-expression';
import { readObjectUnpivot, readPivot, readShortUnpivot, readUnpivot } from './read-pivot';
import { isQueryKind, readQuery } from './read-query';
import { definedNames, readTableFunction, withDefinitions } from './read-table-function';

function readTableName(table: Fields, reader: Reader): Name[] {
  const isSchemaLeftOut = table.catalog && !nameOf(table.schema, reader);
  const schema = isSchemaLeftOut ? reader.dialect.names.defaultSchema : table.schema;
  // Delta's `t@v3` is t as it once was.
  const parts = namesOf([table.catalog, schema, table.name], reader).map((part) =>
    part.text.includes('@') ? { ...part, text: part.text.replace(/(?<=.)@v?\d+$/, '') } : part,
  );
  return parts.length <= 2 ? parts.flatMap(splitDots) : parts;
}

const TABLE_CLAUSES = wordSet(`
  schema catalog alias column_aliases only hints when final_ table_sample system_time partitions changes version`);

/** What changes the rows that are read from a table. */
function readModifiers(table: Fields, reader: Reader): Expr[] {
  const {
    hints,
    when,
    final_: final,
    table_sample: sample,
    system_time: time,
    partitions,
    changes,
    version,
  } = table;
  reader.ignore(hints, time, partitions);
  const clauses: Fields = { when, final, sample, time, partitions, changes, version };
  const modifiers: Expr[] = [];
  for (const name in clauses) modifiers.push(...readClause(name, clauses[name], reader));
  return modifiers.concat(unknownClauses(table, TABLE_CLAUSES));
}

export function readFrom(node: unknown, reader: Reader): From {
  const [kind, fields] = open(node);
  const from = readUnaliased(kind, fields, node, reader);
  const columnAliases = namesOf(fields.column_aliases ?? fields.alias_columns, reader);
  const alias = nameOf(fields.alias ?? fields.table_alias, reader);
  // The parser takes Oracle's `t PARTITION (p)` for an alias with a list.
  if (alias && !alias.isQuoted && /^(sub)?partition$/i.test(alias.text)) {
    reader.ignore(alias.text, columnAliases);
    return { ...from, modifiers: [call('partitions', ...columnAliases.map(({ text }) => literal(text)))] };
  }
  if (alias) from.alias = alias;
  if (columnAliases.length > 0) from.columnAliases = columnAliases;
  return from;
}

function readUnaliased(kind: string, fields: Fields, node: unknown, reader: Reader): From {
  switch (kind) {
    case 'table': {
      const modifiers = unlessEmpty(readModifiers(fields, reader));
      return { kind: 'table', name: readTableName(fields, reader), modifiers };
    }
    case 'column':
    case 'identifier':
    case 'dot': {
      const expr = readExpression(node, reader);
      return expr.kind === 'reference'
        ? { kind: 'table', name: expr.parts }
        : { kind: 'unreadable', what: 'a table expression' };
    }
    case 'alias':
    case 'paren':
      return readFrom(fields.this, reader);
    case 'lateral':
      return asLateral(readFrom(fields.this, reader));
    case 'table_sample':
      return {
        ...readFrom(fields.this, reader),
        modifiers: readClause('sample', { ...fields, this: null }, reader),
      };
    case 'subquery': {
      const isQuery = isQueryKind(open(fields.this)[0]) && (fields.order_by || fields.limit || fields.offset);
      const from: From = isQuery
        ? { kind: 'derived', query: readQuery(node, reader) }
        : readFrom(fields.this, reader);
      return fields.lateral ? asLateral(from) : from;
    }
    case 'tuple': {
      // Postgres's `f(a) AS t(x int, y text)`.
      const [source, alias] = membersOf(fields);
      const [form, { this: name, columns }] = open(alias);
      if (form !== 'table_alias') return unreadable('a table expression');
      return {
        ...readFrom(source, reader),
        alias: nameOf(name, reader),
        columnAliases: definedNames(columns, reader),
      };
    }
    case 'open_j_s_o_n':
      return withDefinitions('openjson', [fields.this, fields.path], fields.expressions, reader);
    case 'j_s_o_n_table':
      return withDefinitions(
        'json_table',
        [fields.this, fields.path],
        membersOf(open(fields.schema)[1]),
        reader,
      );
    case 'x_m_l_table':
      return withDefinitions('xmltable', [fields.this, fields.passing], fields.columns, reader);
    case 'stage_reference':
      // In SQL Server it is a table variable.
      return reader.dialect.text.nameMarks.includes('@')
        ? { kind: 'table', name: namesOf(fields.name, reader) }
        : unreadable('files in a stage');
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
      if (fields.unpivot && listOf(fields.expressions).length === 0) return readObjectUnpivot(fields, reader);
      return fields.unpivot ? readShortUnpivot(fields, reader) : readPivot(fields, reader);
    case 'unpivot':
      return readUnpivot(fields, reader);
    case 'match_recognize':
      return { kind: 'unreadable', what: 'MATCH_RECOGNIZE' };
    default:
      return isQueryKind(kind)
        ? { kind: 'derived', query: readQuery(node, reader) }
        : readTableFunction(node, reader);
  }
}

function asLateral(from: From): From {
  return from.kind === 'derived' ? { ...from, isLateral: true } : from;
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

const JOIN_CLAUSES = wordSet(
  'this on using kind deferred_condition join_hint match_condition nesting_group directed',
);
const MANNER = /anti|asof|positional|paste|any|rightsemi/;

function readJoin(join: Fields, reader: Reader): Join {
  const kind = `${join.kind} ${join.join_hint ?? ''}`.toLowerCase().replace('outerapply', 'left apply');
  const outer = (['left', 'right', 'full'] as const).find((side) => kind.includes(side));
  const [unknown] = unknownClauses(join, JOIN_CLAUSES);
  const from = kind.includes('array') ? readArrayJoin(join.this, reader) : readFrom(join.this, reader);
  reader.ignore(join.join_hint);
  return {
    from: unknown ?? (/apply|lateral/.test(kind) ? asLateral(from) : from),
    side: /semi|anti/.test(kind) && outer !== 'right' ? 'semi' : (outer ?? 'inner'),
    manner: MANNER.exec(kind)?.[0],
    on: [...readAll(join.on, reader), ...readAll(join.match_condition, reader)],
    using: kind.startsWith('natural') ? 'natural' : namesOf(join.using, reader),
  };
}

function readArrayJoin(node: unknown, reader: Reader): From {
  const [kind, fields] = open(node);
  return {
    kind: 'array-join',
    items: (kind === 'tuple' ? membersOf(fields) : [node]).map((item) => readItem(item, reader)),
  };
}

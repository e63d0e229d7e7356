import { isRecord } from '@/engine/base/collections';
import {
  call,
  crossJoin,
  type Expr,
  literal,
  reference,
  select,
  star,
  subquery,
  unreadable,
} from '../syntax';
import { unquote } from '../tokens';
import { type Fields, fieldsOf, isCosmetic, isFilled, listOf, nameOf, type Reader, splitDots } from './ast';
import { withKeywords } from './keyword-arguments';
import { readAll, readExpression } from './read-expression';
import { readColumns, readStarCall } from './read-star';
import { typeText } from './read-type';

/** Functions that run SQL, or read a table, which a string names. */
const RUNS_SQL = /^((query|table|schema|cursor)_to_xml|dblink|ts_stat|dbms_xmlgen)/;

/** Any node with no reader of its own is a call of its children, so that no column is lost in it. */
export function readCall(kind: string, fields: Fields, reader: Reader): Expr {
  if (kind === 'map_func' && fields.curly_brace_syntax) return readBraces(fields, reader);
  // ClickHouse's `sumIf(a, b)` and `quantile(0.5)(a)`.
  if (kind.includes('_agg') && 'identifier' in fieldsOf(fields.this))
    return readCall('function', { ...fields, this: null, name: nameOf(fields.this, reader)?.text }, reader);
  const spelled = fields.original_name ?? fields.name;
  const name = (
    typeof spelled === 'string' ? spelled : kind.replace(/^j_s_o_n/, 'json').replace(/_func$/, '')
  ).toLowerCase();
  const args: Expr[] = [];
  for (const key in fields) {
    const value = fields[key];
    if (value === null || value === false || key === 'not' || key === 'distinct' || isCosmetic(key)) continue;
    if (key === 'star' && !name.startsWith('count')) args.push(star());
    else if (value === true) args.push(literal(key === 'star' ? '*' : key));
    else if (key === 'filter') args.push(call('where', readExpression(value, reader)));
    else if (key === 'having_max')
      args.push(call(listOf(value)[1] ? 'having max' : 'having min', ...childrenOf(value, reader)));
    else if (key === 'order_by') args.push(...readOrder(value, reader));
    else args.push(...childrenOf(value, reader));
    if (key === 'having_max') reader.ignore(listOf(value)[1] ? 'max' : 'min');
  }
  const [first] = args;
  if (fields.distinct === true && first) args[0] = call('distinct', first);
  if (args.length === 0) reader.ignore(name);
  // Where the parser knows a function, it has taken its keywords out and put the arguments in its own order.
  const isAsWritten = kind === 'function' || kind === 'normalize';
  return (
    readSpecial(name, args, reader) ?? call(name, ...(isAsWritten ? withKeywords(name, args, reader) : args))
  );
}

/** Functions whose arguments are more than values. */
function readSpecial(name: string, args: Expr[], reader: Reader): Expr | undefined {
  const [first, second] = args;
  if (name === 'columns') return readColumns(args, reader);
  if (name === 'struct' || name === 'struct_pack') return call(name, ...args.map(asField));
  if (/^star_(i?like|among|except)$/.test(name) && first?.kind === 'star')
    return readStarCall(name, first, second);
  if (name === 'getvariable' && textOf(first)) return reference({ text: `$${textOf(first)}` });
  if (name === 'untuple') return call('.*', ...args);
  if (RUNS_SQL.test(name)) return call(name, ...args, unreadable(`${name}()`));
  if (name === 'identifier') {
    const text = textOf(first);
    return text
      ? reference(...splitDots({ text: text.replaceAll('"', '') }))
      : unreadable('a name that is worked out as it runs');
  }
  return reader.dialect.names.lookupFunctions?.test(name) ? readLookup(name, args) : undefined;
}

/** `dictGet('d', 'a', key)` is a subquery over the dictionary. The key picks its row. */
function readLookup(name: string, [source, ...args]: Expr[]): Expr {
  const table = source?.kind === 'reference' ? source.parts : splitDots({ text: textOf(source) ?? '' });
  const [wanted, key, ...others] = name.includes('get') ? args : [call('tuple'), ...args];
  const columns = (wanted?.kind === 'call' ? wanted.args : [wanted]).map(textOf);
  if (!table[0]?.text || !key || columns.includes(undefined))
    return call(name, ...args, unreadable(`${name}()`));
  const alias = { text: 'dictionary' };
  const items = columns.map((text = '') => ({ expr: reference(alias, { text }), alias: { text } }));
  const query = select({ items, joins: [crossJoin({ kind: 'table', name: table, alias })] });
  return call(name, subquery(query), call('given', key), ...others);
}

function textOf(expr: Expr | undefined): string | undefined {
  return expr?.kind === 'literal' && expr.text.startsWith("'") ? unquote(expr.text) : undefined;
}

/** DuckDB's struct `{'a': x}`, and Snowflake's object. */
function readBraces({ keys, values }: Fields, reader: Reader): Expr {
  const members = readAll(values, reader);
  const fields = listOf(keys).map((key, at) =>
    call('named', literal(nameOf(key, reader)?.text ?? ''), members[at] ?? literal('null')),
  );
  return call('struct', ...fields);
}

/** A struct's field takes the name that was written, whatever column is behind it. */
function asField(arg: Expr): Expr {
  const name = arg.kind === 'reference' ? arg.parts.at(-1) : undefined;
  return name ? call('named', literal(name.text), arg) : arg;
}

/** A clause that is known only to matter, as a call of whatever it holds. None if it is absent. */
export function readClause(name: string, clause: unknown, reader: Reader): Expr[] {
  return isFilled(clause) ? [call(name, ...childrenOf(clause, reader))] : [];
}

function childrenOf(value: unknown, reader: Reader): Expr[] {
  if (Array.isArray(value)) return value.flatMap((member) => childrenOf(member, reader));
  if (value === null || value === undefined || typeof value === 'boolean') return [];
  if (!isRecord(value)) {
    reader.ignore(value);
    return [literal(String(value).toLowerCase())];
  }
  if ('data_type' in value && !isRecord(value.data_type)) {
    reader.ignore(typeText(value));
    return [literal(typeText(value))];
  }
  // A bare identifier may be a keyword or a column, so it is left unexplained.
  if (typeof value.name === 'string' && 'quoted' in value) return [literal(value.name.toLowerCase())];
  const [key = '', ...others] = Object.keys(value);
  const isNode =
    others.length === 0 &&
    /^[a-z]/.test(key) &&
    key !== 'this' &&
    (isRecord(value[key]) || value[key] === null);
  if (isNode && key === 'identifier') return childrenOf(value[key], reader);
  if (isNode) return [readExpression(value, reader)];
  return Object.entries(value).flatMap(([field, member]) =>
    isCosmetic(field) ? [] : childrenOf(member, reader),
  );
}

export function readOrder(orderings: unknown, reader: Reader): Expr[] {
  const keys = listOf(orderings).map((ordering) => readOrdering(fieldsOf(ordering), reader));
  return keys.length > 0 ? [call('order by', ...keys)] : [];
}

/** The parser may take the ALL of GROUP BY and ORDER BY for a column. */
export function isAll(expr: Expr): boolean {
  const [only, other] = expr.kind === 'reference' ? expr.parts : [];
  return only?.text.toLowerCase() === 'all' && !only.isQuoted && !other;
}

export function readOrdering({ this: node, desc, nulls_first: nullsFirst }: Fields, reader: Reader): Expr {
  const value = readExpression(node, reader);
  const plain = isAll(value) ? literal('all') : value;
  const key = desc ? call('desc', plain) : plain;
  return typeof nullsFirst === 'boolean' ? call(nullsFirst ? 'nulls first' : 'nulls last', key) : key;
}

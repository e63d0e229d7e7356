import { isRecord } from '@/engine/util/collections';
import { call, type Expr, type Item, literal, type Star, star } from '../syntax';
import { type Fields, fieldsOf, listOf, nameOf, namesOf, open, type Reader, splitDots } from './ast';
import { withKeywords } from './keyword-arguments';
import { isQueryKind, readQuery } from './read-query';

const OPERATORS = new Map(
  Object.entries({
    ...{ add: '+', sub: '-', mul: '*', div: '/', mod: '%', concat: '||', and: 'and', or: 'or' },
    ...{ eq: '=', neq: '<>', lt: '<', lte: '<=', gt: '>', gte: '>=', like: 'like', i_like: 'ilike' },
    ...{ null_safe_eq: 'is not distinct from', null_safe_neq: 'is distinct from' },
  }),
);

/** Fields that record how something was spelled, not what it means. */
const COSMETIC =
  /^(span|name|original_name|inferred_type|no_parens|quoted|variant_extract|chained|alias_.*|use_.*|.*comments|.*_syntax|.*_text|.*_keyword|.*_form|.*_notation)$/;
const WRAPPERS = new Set(['paren', 'annotated', 'where', 'ordered']);

export function readItem(node: unknown, reader: Reader): Item {
  const [kind, fields] = open(node);
  if (kind === 'annotated') return readItem(fields.this, reader);
  if (kind !== 'alias' && kind !== 'pivot_alias')
    return { expr: readExpression(node, reader), alias: nameOf(swallowedAlias(node), reader) };
  return { expr: readExpression(fields.this, reader), alias: nameOf(fields.alias, reader) };
}

/** The parser gives the alias of `a LIKE ANY (...) AS x` to the list of patterns. */
function swallowedAlias(node: unknown): unknown {
  const [kind, fields] = open(node);
  if (kind === 'alias') return fields.alias;
  if (kind === 'raw') return /\) as "?(\w+)"?$/i.exec(String(fields.sql))?.[1];
  const last = kind === 'not' ? fields.this : fields.right;
  return last ? swallowedAlias(last) : undefined;
}

export function readAll(nodes: unknown, reader: Reader): Expr[] {
  return listOf(nodes).map((node) => readExpression(node, reader));
}

export function readExpression(node: unknown, reader: Reader): Expr {
  const [kind, fields] = open(node);
  const expr = readPlain(kind, fields, node, reader);
  return fields.not === true ? call('not', expr) : expr;
}

function readPlain(kind: string, fields: Fields, node: unknown, reader: Reader): Expr {
  const read = (child: unknown): Expr => readExpression(child, reader);
  const all = (...children: unknown[]): Expr[] => children.flatMap((child) => readAll(child, reader));
  const operator = OPERATORS.get(kind);
  if (operator && fields.left) {
    const [rightKind, right] = open(fields.right);
    const operand = read(rightKind === 'alias' ? right.this : fields.right);
    const pattern = fields.quantifier ? call(String(fields.quantifier).toLowerCase(), operand) : operand;
    return call(
      operator,
      read(fields.left),
      fields.escape ? call('escape', pattern, read(fields.escape)) : pattern,
    );
  }
  if (WRAPPERS.has(kind)) return read(fields.this);
  if (isQueryKind(kind)) return { kind: 'subquery', query: readQuery(node, reader), isExists: false };

  switch (kind) {
    case 'column':
      return { kind: 'reference', parts: namesOf([fields.table, fields.name], reader) };
    case 'identifier':
      return { kind: 'reference', parts: namesOf(fields, reader) };
    case 'dot':
      return readField(read(fields.this), fields, reader);
    case 'star':
      return readStar(fields, reader);
    case 'literal':
      return literal(literalText(fields));
    case 'boolean':
      return literal(String(fields.value === true));
    case 'null':
      return literal('null');
    case 'var':
      return literal(String(fields.this).toLowerCase());
    case 'parameter':
      return { kind: 'reference', parts: [{ text: `$${fields.name ?? fields.index}` }] };
    case 'connect_by_root':
      return call(kind, { kind: 'reference', parts: namesOf(fields.this, reader).flatMap(splitDots) });
    case 'cast':
    case 'try_cast':
    case 'safe_cast':
      return call(
        kind === 'cast' ? kind : 'try_cast',
        read(fields.this),
        literal(typeText(fields.to)),
        ...all(fields.format),
      );
    case 'case': {
      const branches = listOf(fields.whens).flatMap((pair) => {
        const [when = literal('null'), then = literal('null')] = all(pair);
        return [fields.operand ? call('=', read(fields.operand), when) : when, then];
      });
      return call('case', ...branches, ...all(fields.else_));
    }
    case 'exists':
      return { kind: 'subquery', query: readQuery(fields.this, reader), isExists: true };
    case 'in':
      return call('in', ...all(fields.this, fields.expressions, fields.query, fields.unnest));
    case 'interval':
      return call(
        'interval',
        ...all(fields.this),
        ...(fields.unit ? [literal(wordsIn(fieldsOf(fields.unit).unit ?? fields.unit))] : []),
      );
    case 'date_diff':
      return call('datediff', literal(wordsIn(fields.unit ?? 'day')), ...all(fields.expression, fields.this));
    case 'window_function':
      return call('over', read(fields.this), ...readWindow(fieldsOf(fields.over), reader, 0));
    case 'alias':
    case 'named_argument':
      return call(
        'named',
        literal(nameOf(fields.alias ?? fields.name, reader)?.text ?? ''),
        read(fields.this ?? fields.value),
      );
    case 'lambda':
      return { kind: 'lambda', parameters: namesOf(fields.parameters, reader), body: read(fields.body) };
    case 'comprehension': {
      const body = call('list', ...all(fields.this, fields.condition));
      return call('list_transform', read(fields.iterator), {
        kind: 'lambda',
        parameters: namesOf([fields.expression, fields.position], reader),
        body,
      });
    }
    case 'method_call':
      return readMethod(read(fields.this), fields, reader);
    case 'raw':
      return readRaw(String(fields.sql), reader);
    default:
      return readCall(kind, fields, reader);
  }
}

/** Any other node is a call of its children, so that no column is lost in a function that is unknown here. */
function readCall(kind: string, fields: Fields, reader: Reader): Expr {
  const spelled = fields.original_name ?? fields.name;
  const name = (
    typeof spelled === 'string' ? spelled : kind.replace(/^j_s_o_n/, 'json').replace(/_func$/, '')
  ).toLowerCase();
  if (name === 'columns') return { kind: 'unreadable', what: 'COLUMNS()' };
  const args: Expr[] = [];
  for (const [key, value] of Object.entries(fields)) {
    if (value === null || value === false || key === 'not' || key === 'distinct' || COSMETIC.test(key))
      continue;
    if (value === true) args.push(literal(key === 'star' ? '*' : key));
    else if (key === 'filter') args.push(call('where', readExpression(value, reader)));
    else if (key === 'having_max')
      args.push(call(listOf(value)[1] ? 'having max' : 'having min', ...childrenOf(value, reader)));
    else if (key === 'order_by') args.push(...readOrder(value, reader));
    else args.push(...childrenOf(value, reader));
  }
  const [first] = args;
  if (fields.distinct === true && first) args[0] = call('distinct', first);
  return call(
    name,
    ...(name === 'struct' || name === 'struct_pack' ? args.map(asField) : withKeywords(name, args)),
  );
}

/** A struct's field takes the name that was written, whatever column is behind it. */
function asField(arg: Expr): Expr {
  const name = arg.kind === 'reference' ? arg.parts.at(-1) : undefined;
  return name ? call('named', literal(name.text), arg) : arg;
}

function childrenOf(value: unknown, reader: Reader): Expr[] {
  if (Array.isArray(value)) return value.flatMap((member) => childrenOf(member, reader));
  if (!isRecord(value))
    return value === null || typeof value === 'boolean' ? [] : [literal(String(value).toLowerCase())];
  if ('data_type' in value && !isRecord(value.data_type)) return [literal(typeText(value))];
  if (typeof value.name === 'string' && 'quoted' in value) return [literal(value.name.toLowerCase())];
  const [key = '', ...others] = Object.keys(value);
  const isNode =
    others.length === 0 &&
    /^[a-z]/.test(key) &&
    key !== 'this' &&
    (isRecord(value[key]) || value[key] === null);
  if (isNode) return [readExpression(value, reader)];
  return Object.entries(value).flatMap(([field, member]) =>
    COSMETIC.test(field) ? [] : childrenOf(member, reader),
  );
}

function readOrder(orderings: unknown, reader: Reader): Expr[] {
  const keys = listOf(orderings)
    .map(fieldsOf)
    .map((ordering) => {
      const key = ordering.desc
        ? call('desc', readExpression(ordering.this, reader))
        : readExpression(ordering.this, reader);
      return typeof ordering.nulls_first === 'boolean'
        ? call(ordering.nulls_first ? 'nulls first' : 'nulls last', key)
        : key;
    });
  return keys.length > 0 ? [call('order by', ...keys)] : [];
}

const DEEPEST_WINDOW = 20;

function readWindow(over: Fields, reader: Reader, depth: number): Expr[] {
  const base =
    depth < DEEPEST_WINDOW && reader.windows.get(nameOf(over.window_name, reader)?.text.toLowerCase() ?? '');
  const keys = readAll(over.partition_by, reader);
  const { kind, start, end, exclude } = fieldsOf(over.frame);
  const bound = (value: unknown): Expr => {
    const [side] = open(value);
    return isRecord(value)
      ? call(side.toLowerCase(), readExpression(value[side], reader))
      : literal(wordsIn(value ?? 'CurrentRow'));
  };
  return [
    ...(base ? readWindow(base, reader, depth + 1) : []),
    ...(keys.length > 0 ? [call('partition by', ...keys)] : []),
    ...readOrder(over.order_by, reader),
    ...(kind ? [call(`${wordsIn(kind)} between`, bound(start), bound(end))] : []),
    ...(exclude ? [literal(`exclude ${wordsIn(exclude)}`)] : []),
  ];
}

function readField(base: Expr, fields: Fields, reader: Reader): Expr {
  const field = nameOf(fields.field, reader);
  if (!field) return base;
  if (field.text === '*') return base.kind === 'reference' ? star(base.parts) : call('.*', base);
  return base.kind === 'reference'
    ? { ...base, parts: [...base.parts, field] }
    : call('.', base, literal(field.text));
}

/** `email.lower()` in DuckDB, or a function in a schema such as `net.host(url)`. Resolving tells which. */
function readMethod(base: Expr, fields: Fields, reader: Reader): Expr {
  const name = nameOf(fields.method, reader)?.text.toLowerCase() ?? '';
  return call(
    name,
    base.kind === 'reference' ? call('receiver', base) : base,
    ...readAll(fields.args, reader),
  );
}

function readStar(fields: Fields, reader: Reader): Star {
  return {
    ...star(namesOf(fields.table, reader).flatMap((name) => (name.isQuoted ? name : splitDots(name)))),
    except: namesOf(fields.except, reader),
    replace: listOf(fields.replace).map((alias) => readItem({ alias }, reader)),
    rename: listOf(fields.rename).flatMap((pair): Star['rename'] => {
      const [from, to] = namesOf(pair, reader);
      return from && to ? [[from, to]] : [];
    }),
  };
}

function readRaw(sql: string, reader: Reader): Expr {
  // The parser gives up on `NOT a LIKE b` in Postgres, though it reads what follows the NOT.
  const negated = /^not\s+(.*)/is.exec(sql)?.[1];
  if (negated) return call('not', readRaw(negated, reader));
  const node = reader.reparse(sql);
  if (!node) return { kind: 'unreadable', what: `the expression ${sql.slice(0, 60)}` };
  // Its positions would be those of the fragment.
  return readExpression(node, { ...reader, spanOf: () => undefined, reparse: () => undefined });
}

function literalText({ literal_type: type, value }: Fields): string {
  if (type === 'number') return String(value);
  const quoted = `'${String(value).replaceAll("'", "''")}'`;
  return /string/.test(String(type)) ? quoted : `${type} ${quoted}`;
}

function typeText(type: unknown): string {
  const { data_type: family, name, timezone, ...rest } = fieldsOf(type);
  const parameters = Object.values(rest).flatMap((value) => {
    if (isRecord(value)) return typeText(value);
    return typeof value === 'number' ? value : [];
  });
  const base = String(family === 'custom' ? name : family)
    .replaceAll('_', '')
    .toLowerCase();
  return `${base}${timezone === true ? 'tz' : ''}${parameters.length > 0 ? `(${parameters.join(', ')})` : ''}`;
}

/** `CurrentRow` is "current row". */
function wordsIn(value: unknown): string {
  const text = typeof value === 'string' ? value : (JSON.stringify(value).match(/[A-Z]\w+/g) ?? []).join(' ');
  return text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
}

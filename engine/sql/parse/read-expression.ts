import { isPresent } from '@/engine/base/collections';
import { call, type Expr, type Item, literal, reference, star, subquery, unreadable } from '../syntax';
import { type Fields, fieldsOf, listOf, nameOf, namesOf, open, type Reader, splitDots } from './ast';
import { readCall } from './read-call';
import { isQueryKind, readQuery } from './read-query';
import { readApply, readStar, starLike } from './read-star';
import { literalText, typeText, wordsIn } from './read-type';
import { readWindowFunction } from './read-window';

const OPERATORS = new Map(
  Object.entries({
    ...{ add: '+', sub: '-', mul: '*', div: '/', mod: '%', concat: '||', and: 'and', or: 'or' },
    ...{ eq: '=', neq: '<>', lt: '<', lte: '<=', gt: '>', gte: '>=', like: 'like', i_like: 'ilike' },
    ...{ null_safe_eq: 'is not distinct from', null_safe_neq: 'is distinct from' },
  }),
);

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
  if (kind === 'column') return undefined;
  if (kind === 'alias') return fields.alias;
  if (kind === 'raw') return /\) as "?(\w+)"?$/i.exec(String(fields.sql))?.[1];
  const last = kind === 'not' ? fields.this : fields.right;
  return last ? swallowedAlias(last) : undefined;
}

export function readAll(nodes: unknown, reader: Reader): Expr[] {
  return listOf(nodes).map((node) => readExpression(node, reader));
}

/** Each of `clauses` is a node, a list of them, or absent. */
export function readEach(clauses: readonly unknown[], reader: Reader): Expr[] {
  const exprs: Expr[] = [];
  for (const clause of clauses)
    if (isPresent(clause)) for (const node of listOf(clause)) exprs.push(readExpression(node, reader));
  return exprs;
}

export function readExpression(node: unknown, reader: Reader): Expr {
  const [kind, fields] = open(node);
  if (kind === 'column') return readColumn(fields, reader);
  const expr = readPlain(kind, fields, node, reader);
  return fields.not === true ? call('not', expr) : expr;
}

function readPlain(kind: string, fields: Fields, node: unknown, reader: Reader): Expr {
  const read = (child: unknown): Expr => readExpression(child, reader);
  const all = (...children: unknown[]): Expr[] => readEach(children, reader);
  const operator = OPERATORS.get(kind);
  if (operator && fields.left) {
    const [rightKind, right] = open(fields.right);
    const operand = read(rightKind === 'alias' ? right.this : fields.right);
    const pattern = fields.quantifier ? call(String(fields.quantifier).toLowerCase(), operand) : operand;
    const left = read(fields.left);
    if (left.kind === 'star' && operator.endsWith('like')) return starLike(left, pattern, operator);
    return call(operator, left, fields.escape ? call('escape', pattern, read(fields.escape)) : pattern);
  }
  if (WRAPPERS.has(kind)) return read(fields.this);
  if (isQueryKind(kind)) return subquery(readQuery(node, reader));

  switch (kind) {
    case 'identifier':
      return { kind: 'reference', parts: namesOf(fields, reader) };
    case 'dot':
      return readField(read(fields.this), fields, reader);
    case 'star':
      return readStar(fields, reader);
    case 'apply':
      return readApply(fields, reader);
    case 'braced_wildcard':
      return call('object_construct', read(fields));
    case 'literal':
      return literal(literalText(fields));
    case 'boolean':
      return literal(String(fields.value === true));
    case 'null':
      return literal('null');
    case 'var':
      reader.ignore(fields.this);
      return literal(String(fields.this).toLowerCase());
    case 'parameter':
      reader.ignore(fields.name, fields.expression);
      return reference({ text: `${fields.style === 'Dollar' ? '$' : ':'}${fields.name ?? fields.index}` });
    case 'property_e_q':
      return readAssignment(read(fields.left), read(fields.right));
    case 'table_argument':
      return fields.prefix === 'TABLE' ? subquery(readQuery(fields.this, reader)) : unreadable('a model');
    case 'query_transform':
      return call('transform', ...all(fields.expressions), unreadable('a TRANSFORM script'));
    case 'connect_by_root':
      return call(kind, { kind: 'reference', parts: namesOf(fields.this, reader).flatMap(splitDots) });
    case 'cast':
    case 'try_cast':
    case 'safe_cast':
      reader.ignore(fieldsOf(fields.to).name);
      return call(
        kind === 'cast' ? kind : 'try_cast',
        read(fields.this),
        literal(typeText(fields.to)),
        ...all(fields.format, fields.default),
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
      if (
        listOf(fields.expressions).length === 1 &&
        open(listOf(fields.expressions)[0])[0] === 'column' &&
        reader.dialect.names.searchesTablesByName
      )
        return call('in', read(fields.this), call('array_or_table', ...all(fields.expressions)));
      return call('in', ...all(fields.this, fields.expressions, fields.query, fields.unnest));
    case 'interval':
      // Billing tables have a column of that name.
      if (!fields.unit && open(fields.this)[0] !== 'literal')
        return fields.this ? unreadable('an INTERVAL with no unit') : reference({ text: kind });
      reader.ignore(fields.unit);
      return call(
        'interval',
        ...all(fields.this),
        ...(fields.unit ? [literal(wordsIn(fieldsOf(fields.unit).unit ?? fields.unit))] : []),
      );
    case 'date_diff':
      reader.ignore(fields.unit);
      return call('datediff', literal(wordsIn(fields.unit ?? 'day')), ...all(fields.expression, fields.this));
    case 'window_function':
      return readWindowFunction(fields, reader);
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

/** Oracle's `(+)` makes the column's table the far side of an outer join. */
function readColumn({ table, name, join_mark: isOuter }: Fields, reader: Reader): Expr {
  const column: Expr = { kind: 'reference', parts: namesOf([table, name], reader) };
  return isOuter ? call('outer', column) : column;
}

/** `a := b` names an argument. MySQL's `@a := b` also carries a value from one row to the next. */
function readAssignment(left: Expr, right: Expr): Expr {
  const name = left.kind === 'reference' ? left.parts[0]?.text : undefined;
  if (name && !name.startsWith('@')) return call('named', literal(name), right);
  return right.kind === 'literal'
    ? call(':=', left, right)
    : call(':=', left, right, unreadable('a variable that is set row by row'));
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

function readRaw(sql: string, reader: Reader): Expr {
  // The parser gives up on `NOT a LIKE b` in Postgres, though it reads what follows the NOT.
  const negated = /^not\s+(.*)/is.exec(sql)?.[1];
  if (negated) return call('not', readRaw(negated, reader));
  const node = reader.reparse(sql);
  if (!node) return unreadable(`the expression ${sql.slice(0, 60)}`);
  // Its positions would be those of the fragment.
  return readExpression(node, { ...reader, spanOf: () => undefined, reparse: () => undefined });
}

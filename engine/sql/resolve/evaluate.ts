import { NONE } from '@/engine/util/collections';
import { type Expr, type Name, selectAllFrom, subquery, tableNamesIn } from '../syntax';
import { apply, columnsIn, constant, type Term } from '../term';
import { expandStar } from './expand-star';
import { type AliasRule, type Found, findName } from './find-name';
import { conditionsIn } from './join-rules';
import { computed, mergeFilters, type OutputColumn } from './relation';
import { resolveQuery } from './resolve-query';
import type { Scope } from './scope';
import { fieldsOf, readField, structOf } from './struct-fields';

const UNKNOWN = constant('?');
const TAKES_FIELD = new Set(['subscript', 'struct_extract']);

/** Resolves an expression into an unnamed column. */
export function evaluate(root: Expr, scope: Scope, rule: AliasRule): OutputColumn {
  const { analysis } = scope;
  let filters: readonly Term[] = NONE;
  const take = (column: OutputColumn): Term => {
    filters = mergeFilters(filters, column.filters);
    return column.term;
  };

  function find(
    first: Name,
    parts: readonly Name[],
    parameters: readonly string[],
    isSure: boolean,
  ): Found | undefined {
    const parameter = parameters.lastIndexOf(analysis.keyOf(first));
    if (parameter !== -1) return { column: computed(null, null, constant(`$${parameter + 1}`)), at: 0 };
    const definition = scope.findDefinition(first);
    if (definition && (parts.length === 1 || !scope.findBinding([first])))
      return { column: evaluateOnce(definition, scope), at: 0 };
    const last = parts.at(-1)?.text ?? '';
    if (last[0] !== analysis.rules.positionMark || !/^.\d+$/.test(last))
      return findName(parts, scope, rule, isSure);
    return findByNumber(parts, scope);
  }

  function reference(
    parts: readonly Name[],
    parameters: readonly string[],
    isSure = false,
  ): Term | undefined {
    const [first] = parts;
    if (first) analysis.explained.add(first);
    const found = first && find(first, parts, parameters, isSure);
    if (!found) return undefined;
    analysis.need(found.column, parts[found.at]?.span);
    return parts
      .slice(found.at + 1)
      .reduce((struct, field) => readField(struct, field, analysis), take(found.column));
  }

  /** A star stands for any number of arguments. */
  function argumentsOf(expr: Expr, parameters: readonly string[]): Term[] {
    if (expr.kind !== 'star') return [visit(expr, parameters)];
    if (expr.repeats && scope.repeated) return [take(scope.repeated)];
    const { columns, mysteries } = expandStar(expr, scope);
    analysis.noteStarOver(mysteries);
    return columns.map(take);
  }

  /** In `a.f(b)`, `a` is the first argument if it is a column, and otherwise the function's schema. */
  function method(name: string, owner: readonly Name[], args: Term[], parameters: readonly string[]): Term {
    const receiver = reference(
      owner,
      parameters,
      !scope.findBinding(owner.slice(0, -1)) || owner.length === 1,
    );
    if (receiver) return apply(name, [receiver, ...args]);
    const schema = owner.map(({ text }) => text.toLowerCase()).filter((part) => part !== 'pg_catalog');
    const reason = `It calls ${[...schema, name].join('.')}(), which was taken for a function in a schema.`;
    for (const { table } of scope.mysteries)
      if (table) analysis.doubts.push({ table, name: schema[0] ?? '', reason });
    return apply([...schema, name].join('.'), args);
  }

  function call({ name, args: written }: Expr & { kind: 'call' }, parameters: readonly string[]): Term {
    const [first] = written;
    const visitAll = (exprs: Expr[]): Term[] => exprs.flatMap((arg) => argumentsOf(arg, parameters));
    if (/^count(_big)?$/.test(name) && first?.kind === 'star' && !first.repeats)
      return apply(name, [constant('*'), ...visitAll(written.slice(1))]);
    const owner = first?.kind === 'call' && first.name === 'receiver' ? first.args[0] : undefined;
    if (owner?.kind === 'reference') return method(name, owner.parts, visitAll(written.slice(1)), parameters);

    // ClickHouse's `a IN b`, where b is an array if there is such a column.
    if (name === 'array_or_table' && first?.kind === 'reference')
      return (
        reference(first.parts, parameters, true) ??
        visit(subquery(selectAllFrom({ kind: 'table', name: first.parts })), parameters)
      );

    const args = visitAll(written);
    if (name === 'given')
      for (const arg of args)
        analysis.use(arg.kind === 'call' && arg.name === 'order by' ? 'ORDER BY' : 'JOIN', arg);
    const [struct, field] = args;
    if (!struct || field?.kind !== 'literal') return apply(name, args);
    if (name === '.') return readField(struct, field, analysis);
    if (!TAKES_FIELD.has(name) || !field.text.startsWith("'")) return apply(name, args);
    // It may as well be a key of a map or a document, which keeps its own spelling.
    const known = readField(struct, { text: field.text.slice(1, -1) }, analysis);
    return fieldsOf(struct, analysis) ? known : apply(name, args);
  }

  function visit(expr: Expr, parameters: readonly string[]): Term {
    switch (expr.kind) {
      case 'literal':
        return expr;
      case 'reference':
        return reference(expr.parts, parameters) ?? UNKNOWN;
      case 'star':
        return apply('tuple', argumentsOf(expr, parameters));
      case 'lambda':
        return apply('lambda', [
          visit(expr.body, [...parameters, ...expr.parameters.map((name) => analysis.keyOf(name))]),
        ]);
      case 'subquery':
        return evaluateSubquery(expr, scope);
      case 'unreadable':
        analysis.blindSpots.add(`Lineage cannot be read from ${expr.what}.`);
        return UNKNOWN;
      case 'call':
        return call(expr, parameters);
    }
  }

  const term = visit(root, NONE);
  return computed(null, null, term, filters);
}

/** An expression that a name stands for, which may be used many times over. */
export function evaluateOnce(expr: Expr, scope: Scope): OutputColumn {
  const known = scope.values.get(expr);
  if (known && known !== 'pending') return known;
  scope.values.set(expr, 'pending');
  const column = evaluate(expr, scope, 'hidden');
  scope.values.set(expr, column);
  return column;
}

/** Its value, and under `given` all that decides which rows give the value. */
function evaluateSubquery({ query, isExists }: Expr & { kind: 'subquery' }, scope: Scope): Term {
  const { analysis } = scope;
  const { columns, mysteries, filters, shape = NONE } = resolveQuery(query, scope);
  const [only, ...more] = columns;
  const value = isExists ? [] : [only && more.length === 0 ? only.term : structOf(columns)];
  if (!isExists) analysis.noteStarOver(mysteries);
  // Its width is fixed by what it is compared with.
  if (!isExists && !analysis.rules.hasValueTables) for (const column of columns) analysis.need(column);

  const given = [...conditionsIn(filters), ...shape];
  // Nothing else tells `(select count(*) from a)` from `(select count(*) from b)`.
  if ([...value, ...given].every((term) => columnsIn(term).length === 0))
    for (const table of tableNamesIn(query)) given.push(apply('from', [constant(table)]));
  return apply(isExists ? 'exists' : 'select', given.length > 0 ? [...value, apply('given', given)] : value);
}

/** Snowflake's `$2` and DuckDB's `#2`, which move when any column before them goes. */
function findByNumber(parts: readonly Name[], scope: Scope): Found | undefined {
  const { analysis } = scope;
  const at = parts.length - 1;
  const relation = at > 0 ? scope.findBinding(parts.slice(0, at))?.relation : scope;
  const count = Number(parts[at]?.text.slice(1));
  const column = relation?.mysteries.length === 0 ? relation.columns[count - 1] : undefined;
  if (!relation || !column) {
    analysis.blindSpots.add('Lineage cannot be read from a column that is named by its number.');
    return undefined;
  }
  for (const earlier of relation.columns.slice(0, count)) analysis.need(earlier);
  return { column: { ...column, starred: NONE }, at };
}

import { NONE } from '@/engine/base/collections';
import { type Expr, type Name, type Star, selectAllFrom, subquery } from '../syntax';
import { apply, constant, type Term } from '../term';
import type { Analysis } from './analysis';
import { evaluateSubquery } from './evaluate-subquery';
import { expandStar } from './expand-star';
import { findByNumber } from './find-by-number';
import { type AliasRule, type Found, findName } from './find-name';
import { computed, mergeFilters, type OutputColumn } from './relation';
import type { Scope } from './scope';
import { fieldsOf, readField } from './struct-fields';

const UNKNOWN = constant('?');
const TAKES_ROW = /^(row_)?to_json|^jsonb?_agg$/;
const TAKES_FIELD = new Set(['subscript', 'struct_extract']);

/** Resolves an expression into an unnamed column. */
export function evaluate(root: Expr, scope: Scope, rule: AliasRule): OutputColumn {
  const evaluation = new Evaluation(scope, scope.analysis, rule);
  const term = evaluation.visit(root, NONE);
  return computed(null, null, term, evaluation.filters);
}

/** `parameters` are those of the lambdas around a part of the expression. */
class Evaluation {
  /** Those of every column that the expression has taken so far. */
  filters: readonly Term[] = NONE;

  constructor(
    private readonly scope: Scope,
    private readonly analysis: Analysis,
    private readonly rule: AliasRule,
  ) {}

  private take(column: OutputColumn): Term {
    this.filters = mergeFilters(this.filters, column.filters);
    return column.term;
  }

  private find(
    first: Name,
    parts: readonly Name[],
    parameters: readonly string[],
    isSure: boolean,
  ): Found | undefined {
    const { scope, analysis, rule } = this;
    const parameter = parameters.length > 0 ? parameters.lastIndexOf(analysis.keyOf(first)) : -1;
    if (parameter !== -1) return { column: computed(null, null, constant(`$${parameter + 1}`)), at: 0 };
    const definition = scope.findDefinition(first);
    if (definition && (parts.length === 1 || !scope.findBinding([first])))
      return { column: evaluateOnce(definition, scope), at: 0 };
    const last = parts.at(-1)?.text ?? '';
    if (last[0] !== analysis.rules.positionMark || !/^.\d+$/.test(last))
      return findName(parts, scope, rule, isSure);
    return findByNumber(parts, scope);
  }

  private reference(parts: readonly Name[], parameters: readonly string[], isSure = false): Term | undefined {
    const { analysis } = this;
    const first = parts[0];
    if (first) analysis.explained.add(first);
    const found = first && this.find(first, parts, parameters, isSure);
    if (!found) return undefined;
    analysis.need(found.column, parts[found.at]?.span);
    let term = this.take(found.column);
    for (let at = found.at + 1; at < parts.length; at++) term = readField(term, parts[at] as Name, analysis);
    return term;
  }

  private visitAll(exprs: readonly Expr[], parameters: readonly string[]): Term[] {
    const terms: Term[] = [];
    for (const expr of exprs) {
      if (expr.kind === 'star') for (const term of this.expand(expr)) terms.push(term);
      else terms.push(this.visit(expr, parameters));
    }
    return terms;
  }

  /** A star stands for any number of arguments. */
  private expand(expr: Star): Term[] {
    const { scope, analysis } = this;
    if (expr.repeats && scope.repeated) return [this.take(scope.repeated)];
    const { columns, opaques } = expandStar(expr, scope);
    analysis.noteStarOver(opaques);
    if (!expr.only && !expr.patterns) analysis.noteStarInto('value', columns);
    return columns.map((column) => this.take(column));
  }

  /** In `a.f(b)`, `a` is the first argument if it is a column, and otherwise the function's schema. */
  private method(name: string, owner: readonly Name[], args: Term[], parameters: readonly string[]): Term {
    const { scope, analysis } = this;
    const receiver = this.reference(owner, parameters, !isChained(owner, scope));
    if (receiver) return apply(name, [receiver, ...args]);
    const schema = owner.map(({ text }) => text.toLowerCase()).filter((part) => part !== 'pg_catalog');
    const reason = `It calls ${[...schema, name].join('.')}(), which was taken for a function in a schema.`;
    for (const { table } of scope.opaques)
      if (table) analysis.doubts.push({ table, name: schema[0] ?? '', reason });
    return apply([...schema, name].join('.'), args);
  }

  private call({ name, args: written }: Expr & { kind: 'call' }, parameters: readonly string[]): Term {
    const { scope, analysis } = this;
    const first = written[0];
    const isEveryRow =
      first?.kind === 'star' &&
      !first.repeats &&
      !(analysis.rules.countsCompleteRows && first.qualifier.length > 0);
    if (isEveryRow && /^count(_big)?$/.test(name))
      return apply(name, [constant('*'), ...this.visitAll(written.slice(1), parameters)]);
    const owner = first?.kind === 'call' && first.name === 'receiver' ? first.args[0] : undefined;
    if (owner?.kind === 'reference')
      return this.method(name, owner.parts, this.visitAll(written.slice(1), parameters), parameters);

    // ClickHouse's `a IN b`, where b is an array if there is such a column.
    if (name === 'array_or_table' && first?.kind === 'reference')
      return (
        this.reference(first.parts, parameters, true) ??
        this.visit(subquery(selectAllFrom({ kind: 'table', name: first.parts })), parameters)
      );

    const [row, field] = first?.kind === 'reference' && TAKES_ROW.test(name) ? first.parts : NONE;
    if (row && !field) analysis.noteStarOver(scope.findBinding([row])?.relation.opaques ?? NONE);
    return callOf(name, this.visitAll(written, parameters), analysis);
  }

  visit(expr: Expr, parameters: readonly string[]): Term {
    const { scope, analysis } = this;
    switch (expr.kind) {
      case 'literal':
        return expr;
      case 'reference':
        return this.reference(expr.parts, parameters) ?? UNKNOWN;
      case 'star':
        return apply('tuple', this.expand(expr));
      case 'lambda':
        return apply('lambda', [
          this.visit(expr.body, [...parameters, ...expr.parameters.map((name) => analysis.keyOf(name))]),
        ]);
      case 'subquery':
        return evaluateSubquery(expr, scope);
      case 'unreadable':
        analysis.blindSpots.add(`Lineage cannot be read from ${expr.what}.`);
        return UNKNOWN;
      case 'call':
        return this.call(expr, parameters);
    }
  }
}

function callOf(name: string, args: Term[], analysis: Analysis): Term {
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

/** Whether `a` in `a.f()` is a column, even where no schema says so. */
function isChained(owner: readonly Name[], scope: Scope): boolean {
  if (owner.length > 1) return scope.findBinding(owner.slice(0, -1)) !== undefined;
  const isSchema = /^(main|pg_catalog)$/i.test(owner[0]?.text ?? '');
  return scope.analysis.rules.chainsFunctions && scope.opaques.length > 0 && !isSchema;
}

/** An expression that a name stands for, which may be used many times over. */
export function evaluateOnce(expr: Expr, scope: Scope): OutputColumn {
  scope.values ??= new Map();
  const known = scope.values.get(expr);
  if (known && known !== 'pending') return known;
  scope.values.set(expr, 'pending');
  const column = evaluate(expr, scope, 'hidden');
  scope.values.set(expr, column);
  return column;
}

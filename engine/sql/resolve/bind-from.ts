import { memoize, NONE } from '@/engine/base/collections';
import { crossJoin, type Expr, type From, type Join, type Name } from '../syntax';
import { apply, conjunctsOf, constant, type Term } from '../term';
import { bindArrayJoin } from './bind-array-join';
import { bindFunction } from './bind-function';
import { resolvePivot, resolveUnpivot } from './bind-pivot';
import { isMark, markUse } from './context-marks';
import { evaluate } from './evaluate';
import { fieldsOfUnknown } from './expand-star';
import { joinRule, underRule } from './join-rules';
import { mergeKeys } from './merge-keys';
import { findAnyCase, mergeFilters, type OutputColumn, type Relation } from './relation';
import { renameColumns, resolveQuery } from './resolve-query';
import type { Binding, Scope } from './scope';

/** Fills a scope with the tables of a FROM clause. Each may see those before it. */
export function bindJoins(joins: readonly Join[], scope: Scope): void {
  for (const join of joins) {
    if (join.from.kind === 'array-join') bindArrayJoin(join.from.items, join.side, scope);
    else bindJoin(join, scope);
  }
}

function bindJoin({ from, side, manner, on, using }: Join, scope: Scope): void {
  const conditions: Term[] = [];
  const rule = joinRule(conditions);
  const bound = markRepeat(bind(from, scope), scope);
  const { bindings, relation } = side === 'left' ? farSide(bound, rule) : bound;
  const before = { columns: scope.columns, opaques: scope.opaques, filters: scope.filters };
  scope.columns = mergeKeys(before, relation, { side, using }, scope, conditions);
  scope.opaques = [...before.opaques, ...relation.opaques];
  scope.bindings.push(...bindings);
  // The conditions of an outer join's far side do not remove rows of the near side.
  if (side !== 'left') scope.filters = mergeFilters(scope.filters, relation.filters);

  for (const condition of on)
    conditions.push(...noteCondition('JOIN', evaluate(condition, scope, 'hidden'), scope));
  if (side !== 'left' && conditions.length > 0) scope.filters = mergeFilters(scope.filters, [rule]);
  if (side !== 'inner' || manner) {
    // Its keys say which table it is that is joined so.
    const own = side === 'full' ? [] : relation.columns.map(({ term }) => term);
    const keys = conditions
      .flatMap((part) => (part.kind === 'call' ? part.args : []))
      .filter((arg) => own.includes(arg));
    scope.noteShape(`${side} join`, [
      ...(manner ? [constant(manner)] : []),
      ...(keys.length > 1 ? [apply('and', keys)] : keys),
    ]);
  }
  if (side === 'semi') Object.assign(scope, { columns: before.columns, opaques: before.opaques });
  noteModifiers(from.modifiers, scope);
}

/** Clauses that change the rows and are no condition, such as a sample. */
export function noteModifiers(modifiers: readonly Expr[] | undefined, scope: Scope): void {
  for (const modifier of modifiers ?? NONE) {
    const { term } = evaluate(modifier, scope, 'hidden');
    scope.analysis.use('FROM', term);
    scope.noteShape('with', [term]);
  }
}

/** Records a condition's columns, and the equalities in it, since a comma join puts those in WHERE. */
export function noteCondition(
  clause: 'JOIN' | 'WHERE' | 'HAVING' | 'QUALIFY',
  { term: condition, filters }: OutputColumn,
  { analysis }: Scope,
): Term[] {
  const conjuncts = conjunctsOf(condition);
  for (const mark of filters.filter(isMark)) analysis.noteRowStep('with', [mark]);
  for (const conjunct of conjuncts) {
    analysis.use(clause, conjunct);
    analysis.noteRowStep(clause === 'JOIN' ? 'on' : clause.toLowerCase(), [conjunct]);
    const [left, right] = conjunct.kind === 'call' && conjunct.name === '=' ? conjunct.args : [];
    if (left && right) analysis.noteEquality(left, right);
  }
  return conjuncts;
}

interface Bound {
  bindings: Binding[];
  relation: Relation;
}

function markRepeat(bound: Bound, scope: Scope): Bound {
  const [binding, other] = bound.bindings;
  const first = bound.relation.columns[0]?.term;
  const uses =
    first?.kind === 'column'
      ? scope.bindings.filter(({ relation }) => relation.columns[0]?.term === first).length
      : 0;
  if (!binding || other || uses === 0) return bound;
  const relation = markUse(bound.relation, uses + 1);
  return { relation, bindings: [{ ...binding, relation }] };
}

function farSide({ bindings, relation }: Bound, rule: Term): Bound {
  const subject = memoize((part: Relation) => underRule(part, rule));
  return {
    relation: subject(relation),
    bindings: bindings.map((binding) => ({ ...binding, relation: subject(binding.relation) })),
  };
}

function bind(from: From, scope: Scope): Bound {
  const { analysis } = scope;
  if (from.kind === 'joined' && !from.alias) {
    const inner = scopeOver(from.joins, scope);
    return { bindings: inner.bindings, relation: inner };
  }
  const { relation: own, table, element, hiddenFields } = bindUnnamed(from, scope);
  const relation = renameColumns(own, from.columnAliases ?? NONE, analysis);
  const name = from.alias ? [from.alias] : ownNameOf(from);
  return {
    bindings: [
      {
        relation,
        table,
        element,
        hiddenFields,
        isAlias: from.alias !== undefined && from.kind !== 'function',
        name: name.map((part) => analysis.keyOf(part)),
      },
    ],
    relation,
  };
}

function ownNameOf(from: From): Name[] {
  if (from.kind === 'table') return from.name;
  if (from.kind === 'function') return [{ text: from.name }];
  return from.kind === 'pivot' || from.kind === 'unpivot' ? ownNameOf(from.input) : [];
}

function bindUnnamed(from: From, scope: Scope): Omit<Binding, 'name'> {
  switch (from.kind) {
    case 'table':
      return bindTable(from, scope);
    case 'derived':
      return { relation: resolveQuery(from.query, from.isLateral ? scope : scope.nested('wall')) };
    case 'joined':
      return { relation: scopeOver(from.joins, scope) };
    case 'array-join':
      return { relation: scopeOver([crossJoin(from)], scope) };
    case 'function':
      return bindFunction(from, scope);
    case 'pivot':
      return { relation: resolvePivot(from, scopeOver([crossJoin(from.input)], scope)) };
    case 'unpivot':
      return { relation: resolveUnpivot(from, scopeOver([crossJoin(from.input)], scope)) };
    case 'unreadable':
      return { relation: unknownRelation(`Lineage cannot be read from ${from.what}.`, from.what, scope) };
  }
}

function bindTable(from: From & { kind: 'table' }, scope: Scope): Omit<Binding, 'name'> {
  const { analysis } = scope;
  const [first, ...rest] = from.name;
  const path = from.name.map(({ text }) => text);
  const local = (first && rest.length === 0 && scope.findCte(first)) || analysis.readTemporary(path);
  if (local) return { relation: local };
  if (path.at(-1)?.toLowerCase() === analysis.rules.dummyTable)
    return { relation: { columns: NONE, opaques: NONE, filters: NONE } };

  // BigQuery and Redshift unnest an array by naming it as a table: `from orders o, o.items`.
  const owner =
    first &&
    rest.length > 0 &&
    scope
      .outwards()
      .map((level) => level.findBinding([first]))
      .find(Boolean);
  const mayHideArray = ({ opaques }: Relation): boolean =>
    opaques.length > 0 && !first?.isQuoted && analysis.rules.unnestsByPath;
  if (
    owner &&
    (owner.element ||
      mayHideArray(owner.relation) ||
      (rest[0] && findAnyCase(owner.relation.columns, analysis.keyOf(rest[0]))))
  ) {
    return bindFunction(
      {
        kind: 'function',
        name: 'unnest',
        args: [{ kind: 'reference', parts: from.name }],
        alias: from.alias ?? rest.at(-1),
      },
      scope,
    );
  }

  // A temporary table that another script made is no asset.
  if (/^[#@]/.test(path.at(-1) ?? ''))
    return {
      relation: unknownRelation(
        `It reads ${path.join('.')}, which it does not create.`,
        path.join('.'),
        scope,
      ),
    };
  const table = analysis.environment.findTable(path);
  if (table) return { relation: analysis.relationOf(table), table };
  return {
    relation: unknownRelation(`The table ${path.join('.')} matches no single asset.`, path.join('.'), scope),
  };
}

export function unknownRelation(reason: string, what: string, { analysis }: Scope): Relation {
  analysis.blindSpots.add(reason);
  return { columns: NONE, filters: NONE, opaques: [fieldsOfUnknown(constant(what), what)] };
}

function scopeOver(joins: readonly Join[], outer: Scope): Scope {
  const scope = outer.nested();
  bindJoins(joins, scope);
  return scope;
}

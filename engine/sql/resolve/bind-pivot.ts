import { NONE } from '@/engine/base/collections';
import { printTerm } from '../print';
import type { Expr, Item, Name, Pivot, Unpivot } from '../syntax';
import { apply, constant, type Term, unionOf } from '../term';
import { evaluate } from './evaluate';
import { fieldsOfUnknown } from './expand-star';
import { findName } from './find-name';
import { computed, type OutputColumn, type Relation } from './relation';
import type { Scope } from './scope';

/** `scope` holds the pivot's input. Columns that the pivot does not name become its grouping. */
export function resolvePivot({ aggregates, keys, values, groupBy }: Pivot, scope: Scope): Relation {
  const { analysis } = scope;
  const termOf = (expr: Expr): Term => evaluate(expr, scope, 'hidden').term;
  const key = apply('tuple', keys.map(termOf));
  const measures = aggregates.map(({ expr, alias }) => ({ term: termOf(expr), alias }));
  const kept = groupBy
    ? columnsNamedIn(groupBy, scope)
    : columnsOutside([...keys, ...aggregates.map(({ expr }) => expr)], scope);
  for (const { term } of [{ term: key }, ...kept]) analysis.use('PIVOT', term);
  if (groupBy) for (const expr of groupBy) termOf(expr);
  scope.noteShape(
    'group by',
    kept.map(({ term }) => term),
  );

  const opaques = groupBy ? NONE : scope.opaques;
  // It groups by whatever else a star brings, so a new column splits its rows.
  if (!groupBy) analysis.noteCompared({ columns: kept, opaques });
  if (!values) {
    const cells = apply('pivot', [...measures.map(({ term }) => term), key]);
    return {
      columns: kept,
      opaques: [...opaques, fieldsOfUnknown(cells, 'a PIVOT on unlisted values')],
      filters: scope.filters,
    };
  }
  const cells = values.flatMap((value) =>
    measures.map(({ term, alias }) => {
      const name = cellName(value, alias, scope);
      const condition = apply('=', [
        key.kind === 'call' && key.args.length === 1 ? (key.args[0] ?? key) : key,
        labelOf(value),
      ]);
      return computed(
        analysis.spell(name),
        analysis.keyOf(name),
        apply('pivot', [term, apply('where', [condition])]),
      );
    }),
  );
  return { columns: [...kept, ...cells], opaques, filters: scope.filters };
}

function labelOf({ expr }: Item): Term {
  return expr.kind === 'literal' ? expr : constant('?');
}

function cellName(value: Item, measure: Name | undefined, { analysis }: Scope): Name {
  const { pivotNames } = analysis.rules;
  const label = printTerm(labelOf(value));
  const base = value.alias ?? {
    text: pivotNames === 'quoted-value' ? label : label.replace(/^'|'$/g, ''),
    isQuoted: true,
  };
  if (!measure) return base;
  return {
    ...base,
    text: pivotNames === 'measure-first' ? `${measure.text}_${base.text}` : `${base.text}_${measure.text}`,
  };
}

export function resolveUnpivot({ nameColumn, valueColumns, groups }: Unpivot, scope: Scope): Relation {
  const { analysis } = scope;
  const terms = groups.map((group) => group.map((expr) => evaluate(expr, scope, 'hidden').term));
  const column = (name: Name, term: Term): OutputColumn =>
    computed(analysis.spell(name), analysis.keyOf(name), term);
  const values = valueColumns.map((name, at) =>
    column(name, unionOf(terms.flatMap((group) => group[at] ?? []))),
  );
  const label = column(nameColumn, apply('name_of', terms.flat()));
  return {
    columns: [...columnsOutside(groups.flat(), scope), label, ...values],
    opaques: scope.opaques,
    filters: scope.filters,
  };
}

function columnsNamedIn(exprs: readonly Expr[], scope: Scope): OutputColumn[] {
  return exprs.flatMap((expr) => {
    if (expr.kind === 'reference') return findName(expr.parts, scope, 'hidden')?.column ?? [];
    return expr.kind === 'call' ? columnsNamedIn(expr.args, scope) : [];
  });
}

function columnsOutside(exprs: readonly Expr[], scope: Scope): OutputColumn[] {
  const named = new Set(columnsNamedIn(exprs, scope));
  return scope.columns.filter((column) => !named.has(column));
}

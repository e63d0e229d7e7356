import { NONE } from '@/engine/util/collections';
import type { Expr, Name } from '../syntax';
import { apply, constant, type Term } from '../term';
import { expandStar } from './expand-star';
import { type AliasRule, findName } from './find-name';
import { computed, mergeFilters, type OutputColumn } from './relation';
import { resolveQuery } from './resolve-query';
import type { Scope } from './scope';
import { fieldOf } from './struct-fields';

const UNKNOWN = constant('?');

/** Resolves an expression into an unnamed column. */
export function evaluate(root: Expr, scope: Scope, rule: AliasRule): OutputColumn {
  const { analysis } = scope;
  let filters: readonly Term[] = NONE;
  const take = (column: OutputColumn): Term => {
    filters = mergeFilters(filters, column.filters);
    return column.term;
  };

  function reference(
    parts: readonly Name[],
    parameters: readonly string[],
    isSure = false,
  ): Term | undefined {
    const parameter = parts[0] ? parameters.lastIndexOf(analysis.keyOf(parts[0])) : -1;
    const found =
      parameter === -1
        ? findName(parts, scope, rule, isSure)
        : { column: computed(null, null, constant(`$${parameter + 1}`)), at: 0 };
    if (!found) return undefined;
    analysis.need(found.column, parts[found.at]?.span);
    return parts
      .slice(found.at + 1)
      .reduce((struct, { text }) => fieldOf(struct, text, analysis), take(found.column));
  }

  /** A star or a schema's name stands for any number of arguments. */
  function argumentsOf(expr: Expr, parameters: readonly string[]): Term[] {
    if (expr.kind === 'star') {
      const { columns, mysteries } = expandStar(expr, scope);
      analysis.noteStarOver(mysteries);
      return columns.map(take);
    }
    const receiver = expr.kind === 'call' && expr.name === 'receiver' ? expr.args[0] : undefined;
    const term =
      receiver?.kind === 'reference' ? reference(receiver.parts, parameters, true) : visit(expr, parameters);
    return term ? [term] : [];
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
      case 'subquery': {
        const relation = resolveQuery(expr.query, scope);
        const conditions = relation.filters.length > 0 ? [apply('given', relation.filters)] : [];
        return expr.isExists
          ? apply('exists', conditions)
          : apply('select', [...relation.columns.map(({ term }) => term), ...conditions]);
      }
      case 'unreadable':
        analysis.blindSpots.add(`Lineage cannot be read from ${expr.what}.`);
        return UNKNOWN;
      case 'call': {
        if (expr.name === 'count' && expr.args[0]?.kind === 'star') return apply('count', [constant('*')]);
        const args = expr.args.flatMap((arg) => argumentsOf(arg, parameters));
        const [struct, field] = args;
        return expr.name === '.' && struct && field?.kind === 'literal'
          ? fieldOf(struct, field.text, analysis)
          : apply(expr.name, args);
      }
    }
  }

  const term = visit(root, NONE);
  return computed(null, null, term, filters);
}

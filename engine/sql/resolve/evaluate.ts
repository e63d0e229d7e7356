import { NONE } from '@/engine/util/collections';
import type { Expr, Name } from '../syntax';
import { apply, constant, type Term } from '../term';
import { expandStar } from './expand-star';
import { type AliasRule, findName } from './find-name';
import { conditionsIn } from './join-rules';
import { computed, mergeFilters, type OutputColumn } from './relation';
import { resolveQuery } from './resolve-query';
import type { Scope } from './scope';
import { fieldOf, structOf } from './struct-fields';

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
    if (analysis.rules.positionMark === '$' && /^\$\d+$/.test(parts.at(-1)?.text ?? '')) {
      analysis.blindSpots.add('Lineage cannot be read from a column that is named by its number.');
      return undefined;
    }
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

  /** A star stands for any number of arguments. */
  function argumentsOf(expr: Expr, parameters: readonly string[]): Term[] {
    if (expr.kind === 'star') {
      const { columns, mysteries } = expandStar(expr, scope);
      analysis.noteStarOver(mysteries);
      return columns.map(take);
    }
    return [visit(expr, parameters)];
  }

  /** In `a.f(b)`, `a` is the first argument if it is a column, and otherwise the function's schema. */
  function method(name: string, owner: readonly Name[], args: Term[], parameters: readonly string[]): Term {
    const receiver = reference(owner, parameters, true);
    if (receiver) return apply(name, [receiver, ...args]);
    const schema = owner.map(({ text }) => text.toLowerCase()).filter((part) => part !== 'pg_catalog');
    return apply([...schema, name].join('.'), args);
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
        const conditions =
          relation.filters.length > 0 ? [apply('given', conditionsIn(relation.filters))] : [];
        if (expr.isExists) return apply('exists', conditions);
        const [only, ...more] = relation.columns;
        return apply('select', [
          only && more.length === 0 ? only.term : structOf(relation.columns),
          ...conditions,
        ]);
      }
      case 'unreadable':
        analysis.blindSpots.add(`Lineage cannot be read from ${expr.what}.`);
        return UNKNOWN;
      case 'call': {
        if (expr.name === 'count' && expr.args[0]?.kind === 'star') return apply('count', [constant('*')]);
        const [first] = expr.args;
        const owner = first?.kind === 'call' && first.name === 'receiver' ? first.args[0] : undefined;
        const args = expr.args.slice(owner ? 1 : 0).flatMap((arg) => argumentsOf(arg, parameters));
        if (owner?.kind === 'reference') return method(expr.name, owner.parts, args, parameters);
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

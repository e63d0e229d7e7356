import { append } from '@/engine/base/collections';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Term } from '@/engine/sql/term';
import type { Derivation, Derivations } from './derivations';

/** One side of a link: the column that is named, and the value that is compared. */
export interface LinkEnd extends Pick<Derivation, 'roots' | 'steps'> {
  column: Column;
}

/** A statement that two values are the same key, seen from one of them. */
export interface Link {
  from: LinkEnd;
  to: LinkEnd;
  kind: 'join' | 'foreign-key' | 'policy';
  /** The table whose SQL has the join. */
  table: Asset | null;
  /** A declared key points from a child to its parent, and a join nowhere. */
  leadsTo: 'parent' | 'child' | null;
}

export interface Links {
  byRoot: ReadonlyMap<Column, readonly Link[]>;
  /** The joins in each table's SQL. */
  byTable: ReadonlyMap<Asset, readonly Link[]>;
}

export function findLinks(
  catalog: Catalog,
  derivations: Derivations,
  declared: readonly (readonly [Column, Column])[],
): Links {
  const [byRoot, byTable] = [new Map<Column, Link[]>(), new Map<Asset, Link[]>()];
  const add = (link: Link): void => {
    const back: Link = { ...link, from: link.to, to: link.from, leadsTo: link.leadsTo && 'child' };
    for (const one of [link, back]) {
      for (const root of one.from.roots) append(byRoot, root, one);
      if (one.table) append(byTable, one.table, one);
    }
  };
  const endAt = (column: Column): LinkEnd => ({ ...derivations.of(column), column });
  for (const [kind, pairs] of [
    ['policy', declared],
    ['foreign-key', catalog.foreignKeys],
  ] as const)
    for (const [child, parent] of pairs)
      add({ from: endAt(child), to: endAt(parent), kind, table: null, leadsTo: 'parent' });

  for (const [table, statements] of catalog.sqlFacts) {
    for (const facts of statements) {
      const read = derivations.readerOf(table, facts);
      const endOf = (term: Term): LinkEnd | null => {
        const value = read(term);
        return value?.sources[0] ? { ...value, column: value.sources[0] } : null;
      };
      for (const step of facts.rowSteps) {
        const [from, to] = equatedBy(step).map(endOf);
        if (from && to) add({ from, to, kind: 'join', table, leadsTo: null });
      }
    }
  }
  return { byRoot, byTable };
}

/** The two sides of `a = b`, or of `a IN (SELECT b …)`. */
function equatedBy(step: Term): readonly Term[] {
  const [condition] = step.kind === 'call' && /^(on|where)$/.test(step.name) ? step.args : [];
  if (condition?.kind !== 'call' || condition.args.length !== 2) return [];
  if (condition.name === '=') return condition.args;
  const [value, list] = condition.args;
  const listed = condition.name === 'in' && list?.kind === 'call' && list.name === 'select' && list.args[0];
  return value && listed ? [value, listed] : [];
}

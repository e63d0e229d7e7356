import { memoize, unique } from '@/engine/base/collections';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { createCanonicalizer } from '@/engine/sql/canonical';
import { printStep, printTerm } from '@/engine/sql/print';
import { sourcesOf, type TableColumn, type Term } from '@/engine/sql/term';

/** A piece of logic. Two are the same if either of their forms is. */
export interface Logic {
  /** With columns named by the table that is read, then by the table that they were first copied from. */
  forms: [near: string, far: string];
  text: string;
}

export interface LogicReader {
  /** Null where nothing says how the column is made. */
  ofColumn(column: Column): Logic | null;
  /** Each join, condition and grouping. Null with no SQL. */
  ofRows(asset: Asset): Logic[] | null;
}

export function isSameLogic(a: Logic, b: Logic): boolean {
  return a.forms[0] === b.forms[0] || a.forms[1] === b.forms[1];
}

/** `nameOf` gives a column the same name in both builds, whatever the pull request renames. */
export function createLogicReader(
  catalog: Catalog,
  nameOf: (table: Asset, column: string) => string,
): LogicReader {
  // With the far form, putting a staging model between two others changes nothing.
  const rootOf = createRootFinder(catalog);
  const canonicalizersOf = memoize((asset: Asset) =>
    memoize((facts: SqlFacts) =>
      [(column: Column): Column => column, rootOf].map((follow) =>
        createCanonicalizer((named: TableColumn) => {
          const column = facts.columnOf(named);
          if (column) return nameOf(follow(column).asset, follow(column).name);
          const table = catalog.sourcesOf(asset).find(({ name }) => name === named.table.name);
          return table ? nameOf(table, named.name) : named.name;
        }),
      ),
    ),
  );
  const logicOf = (asset: Asset, parts: readonly [SqlFacts, Term][], print = printTerm): Logic => {
    const formOf = (which: number): string =>
      parts
        .map(([facts, term]) => canonicalizersOf(asset)(facts)[which]?.(term))
        .sort()
        .join('; ');
    return { forms: [formOf(0), formOf(1)], text: unique(parts.map(([, term]) => print(term))).join('; ') };
  };
  const termsOf = memoize((asset: Asset) => {
    const terms = new Map<Column, [SqlFacts, Term][]>();
    for (const facts of catalog.sqlFacts.get(asset) ?? [])
      for (const { column, term, marks } of facts.outputs)
        terms.set(column, [
          ...(terms.get(column) ?? []),
          ...[term, ...marks()].map((part): [SqlFacts, Term] => [facts, part]),
        ]);
    return terms;
  });

  return {
    ofColumn(column) {
      const terms = termsOf(column.asset).get(column);
      if (terms) return logicOf(column.asset, terms);
      const edges = catalog.edgesInto(column);
      if (edges.length === 0 || catalog.sqlFacts.has(column.asset)) return null;
      const stated = unique(
        edges.flatMap(({ kind, expression }) => (kind === 'transform' && expression) || []),
      );
      const formOf = (follow: (source: Column) => Column): string =>
        JSON.stringify([
          stated.map(tokensOf).sort(),
          edges
            .map(({ from }) => follow(from))
            .map(({ asset, name }) => nameOf(asset, name))
            .sort(),
        ]);
      const text = stated.join('; ') || edges.map(({ from }) => `${from.asset.name}.${from.name}`).join(', ');
      return { forms: [formOf((source) => source), formOf(rootOf)], text };
    },
    ofRows(asset) {
      // An incremental model reads itself only where it has been built before, which a PR's schema has not.
      const readsItself = (facts: SqlFacts, step: Term): boolean =>
        [...sourcesOf(step).keys()].some((named) => facts.columnOf(named)?.asset === asset);
      return (
        catalog.sqlFacts
          .get(asset)
          ?.flatMap((facts) =>
            facts.rowSteps
              .filter((step) => !readsItself(facts, step))
              .map((step) => logicOf(asset, [[facts, step]], printStep)),
          ) ?? null
      );
    },
  };
}

/** Finds the column that one is a plain copy of, at any distance. A chain is followed once for all its columns. */
function createRootFinder(catalog: Catalog): (column: Column) => Column {
  const roots = new Map<Column, Column>();
  return (column) => {
    const passed = new Set([column]);
    for (const step of passed) {
      const [edge, other] = catalog.edgesInto(step);
      const root = roots.get(step) ?? (edge?.kind === 'copy' && !other ? undefined : step);
      if (root) {
        for (const copy of passed) roots.set(copy, root);
        return root;
      }
      if (edge) passed.add(edge.from);
    }
    // A cycle has no root, so the last column before it closes stands in.
    return [...passed].at(-1) ?? column;
  };
}

const TOKEN = /('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|--.*|#(?!}).*|\/\*[\s\S]*?\*\/|{#[\s\S]*?#}|(\w+|\S)/g;

/** Code that no parser could read, without its layout and comments. */
export function tokensOf(code: string): string {
  return [...code.matchAll(TOKEN)]
    .flatMap(([, quoted, word]) => quoted ?? word?.toLowerCase() ?? [])
    .join(' ');
}

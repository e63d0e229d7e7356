import { createCanonicalizer } from '@/engine/sql/canonical';
import type { OutputColumn } from '@/engine/sql/resolve/relation';
import type { ResolvedStatement } from '@/engine/sql/resolve/resolve-script';
import type { Span } from '@/engine/sql/syntax';
import type { TableColumn, Term } from '@/engine/sql/term';
import { isPresent, unique, uniqueBy } from '@/engine/util/collections';
import type { Asset, Column } from './types';

/** What one statement says about the asset that it builds, beyond its edges. */
export interface SqlFacts {
  /** The URN of the view, job or query that holds the SQL, and the text that the spans count in. */
  holder: string;
  text: string;
  outputs: {
    column: Column;
    term: Term;
    /** Through a star, a source column can be dropped without the statement failing. */
    arrives: 'by-name' | 'through-star';
    /** The canonical conditions that its rows have passed, sorted. */
    filters(): string[];
  }[];
  joins: [Column, Column][];
  /** The keys of each GROUP BY, innermost first. */
  groupings: Term[][];
  /** The statement fails if one of these is dropped. `span` is undefined where it is needed by position. */
  references: { column: Column; span: Span | undefined }[];
  /** The catalog's column behind one in a term. */
  columnOf(column: TableColumn): Column | undefined;
}

export interface BlindSpot {
  asset: Asset;
  reason: string;
}

const canonical = createCanonicalizer();

export function collectFacts(
  source: Pick<SqlFacts, 'holder' | 'text' | 'columnOf'>,
  { analysis }: ResolvedStatement,
  outputs: readonly [Column | undefined, OutputColumn][],
): SqlFacts {
  const { columnOf } = source;
  const joins = analysis.joins
    .map((pair) => pair.map(columnOf))
    .filter((pair): pair is [Column, Column] => pair.every(isPresent));
  const references = analysis.references.flatMap(({ column: named, span }) => {
    const column = columnOf(named);
    return column ? { column, span } : [];
  });
  return {
    ...source,
    outputs: outputs.flatMap(([column, { term, starred, filters }]) =>
      column
        ? {
            column,
            term,
            arrives: starred.length > 0 ? 'through-star' : 'by-name',
            filters: () => unique(filters.map(canonical)).sort(),
          }
        : [],
    ),
    joins: uniqueBy(joins, (pair) =>
      pair
        .map(({ id }) => id)
        .sort()
        .join(),
    ),
    groupings: analysis.groupings,
    references: uniqueBy(references, ({ column, span }) => `${column.id} ${span}`),
  };
}

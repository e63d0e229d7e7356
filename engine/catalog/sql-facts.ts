import { isPresent, unique, uniqueBy } from '@/engine/base/collections';
import { createCanonicalizer } from '@/engine/sql/canonical';
import type { Aggregation, StarUse } from '@/engine/sql/resolve/analysis';
import { isMark } from '@/engine/sql/resolve/context-marks';
import { conditionsIn, isJoinRule } from '@/engine/sql/resolve/join-rules';
import type { Ambiguity, BareName, FieldRead, MissingName } from '@/engine/sql/resolve/name-facts';
import type { OutputColumn } from '@/engine/sql/resolve/relation';
import type { ResolvedStatement } from '@/engine/sql/resolve/resolve-script';
import { fieldNamesOf } from '@/engine/sql/resolve/struct-fields';
import type { Span } from '@/engine/sql/syntax';
import { declaredTypeOf, type SqlTable, type TableColumn, type Term } from '@/engine/sql/term';
import type { Asset, Column } from './types';

/** What one statement says about the asset that it builds, beyond its edges. */
export interface SqlFacts {
  /** The URN of the view, job or query that holds the SQL, and the text that the spans count in. */
  holder: string;
  text: string;
  outputs: {
    column: Column;
    term: Term;
    /** The type that its outermost cast declares. */
    declaredType: string | null;
    /** The fields of a struct, nested ones as `a.b`. Null when they are unknown. */
    fields(): string[] | null;
    /** Through a star, a source column can be dropped without the statement failing. */
    arrives: 'by-name' | 'through-star';
    /** The source columns that it is by a star, whose names it takes. */
    starred(): Column[];
    /** The canonical conditions that its rows have passed, sorted. */
    filters(): string[];
    /** The same conditions as terms, with those of the joins that it came through. */
    passed(): Term[];
    /** What its term does not show: which side of a self-join it is from, and the rows that a window saw. */
    marks(): Term[];
  }[];
  joins: [Column, Column][];
  /** The keys of each GROUP BY, innermost first. */
  groupings: Term[][];
  aggregations: readonly Aggregation[];
  /** Whatever decides which rows come out: joins, conditions, groupings, limits and set operations. */
  rowSteps: Term[];
  /** The tables under a star whose number of columns matters. An INSERT without a list fills by position. */
  starUses: { table: Asset; into: StarUse['into'] | 'insert' }[];
  /** The statement fails if one of these is dropped. `span` is undefined where it is needed by position. */
  references: { column: Column; span: Span | undefined }[];
  flaws: readonly string[];
  fieldReads: FieldRead<Column>[];
  bareNames: BareName<Asset>[];
  ambiguities: Ambiguity<Asset>[];
  missing: MissingName<Asset>[];
  /** The catalog's column behind one in a term. */
  columnOf(column: TableColumn): Column | undefined;
}

export interface BlindSpot {
  /** The view or job whose code was not understood. */
  asset: Asset;
  reason: string;
  /** Set where only its use of this column, of a table that it reads, is in doubt. */
  column?: Column;
}

const canonical = createCanonicalizer();

export function collectFacts(
  source: Pick<SqlFacts, 'holder' | 'text' | 'columnOf'>,
  { analysis, target, output }: ResolvedStatement,
  outputs: readonly [Column | undefined, OutputColumn][],
  assetOf: (table: SqlTable) => Asset | undefined,
): SqlFacts {
  const { columnOf } = source;
  const joins = analysis.joins
    .map((pair) => pair.map(columnOf))
    .filter((pair): pair is [Column, Column] => pair.every(isPresent));
  const references = analysis.references.flatMap(({ column: named, span }) => {
    const column = columnOf(named);
    return column ? { column, span } : [];
  });
  const isByPosition = target?.mode === 'by-position' || (target?.columns.length ?? 0) > 0;
  const inserted = isByPosition
    ? unique(output.columns.flatMap(({ starred }) => starred.map(({ table }) => table)))
    : [];
  const starUses = [...analysis.starUses, ...inserted.map((table) => ({ table, into: 'insert' as const }))];
  const withAssets = <Fact extends { tables: SqlTable[] }>(
    fact: Fact,
  ): Omit<Fact, 'tables'> & { tables: Asset[] } => ({
    ...fact,
    tables: fact.tables.map(assetOf).filter(isPresent),
  });
  return {
    ...source,
    outputs: outputs.flatMap(([column, { term, starred, filters }]) =>
      column
        ? {
            column,
            term,
            declaredType: declaredTypeOf(term),
            fields: () => fieldNamesOf(term, analysis),
            arrives: starred.length > 0 ? 'through-star' : 'by-name',
            starred: () => starred.map(columnOf).filter(isPresent),
            filters: () =>
              unique(
                filters.filter((filter) => !isJoinRule(filter) && !isMark(filter)).map(canonical),
              ).sort(),
            marks: () => filters.filter(isMark),
            passed: () => conditionsIn(filters),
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
    aggregations: analysis.aggregations,
    rowSteps: analysis.rowSteps,
    starUses: starUses.flatMap(({ table: read, into }) => {
      const table = assetOf(read);
      return table ? { table, into } : [];
    }),
    references: uniqueBy(references, ({ column, span }) => `${column.id} ${span}`),
    fieldReads: uniqueBy(
      analysis.fieldReads.flatMap(({ column: named, path }) => {
        const column = columnOf(named);
        return column ? { column, path } : [];
      }),
      ({ column, path }) => `${column.id} ${path}`,
    ),
    bareNames: analysis.bareNames.map(({ rivals, ...name }) => ({
      ...name,
      rivals: rivals.flatMap(({ table: read, effect }) => {
        const table = assetOf(read);
        return table ? { table, effect } : [];
      }),
    })),
    flaws: [...analysis.flaws],
    ambiguities: analysis.ambiguities.map(withAssets),
    missing: analysis.missing.map(withAssets),
  };
}

import type { Aggregation, StarUse } from '@/engine/sql/resolve/analysis';
import type { Ambiguity, BareName, FieldRead, MissingName } from '@/engine/sql/resolve/name-facts';
import type { Span } from '@/engine/sql/syntax';
import type { TableColumn, Term } from '@/engine/sql/term';
import type { Asset, Column } from './types';

/** What one statement says about the asset that it builds, beyond its edges. */
export interface SqlFacts {
  /** The URN of the view, job or query that holds the SQL, and the text that the spans count in. */
  holder: string;
  text: string;
  /** All that the other facts follow from. `trace` is one object for as long as the SQL cache reuses it. */
  basis: {
    trace: object;
    position: number;
    tables: Asset[];
    filled: readonly { column: Column; position: number }[];
  };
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

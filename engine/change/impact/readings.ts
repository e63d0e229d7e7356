import { groupBy, isPresent, memoize, memoizeWeakly, NONE, unique } from '@/engine/base/collections';
import { lookupOf } from '@/engine/catalog/column-lookup';
import { assetOf } from '@/engine/catalog/place';
import type { BlindSpot, SqlFacts } from '@/engine/catalog/sql-facts';
import { NOT_COMPILED } from '@/engine/catalog/sql-scripts';
import type { Asset, Catalog, Column, DanglingEdge } from '@/engine/catalog/types';

/** How a reader's SQL needs a column. Null where no SQL says. */
export type Need = 'by-name' | 'by-position' | 'not-needed' | null;

export const readingsOf = memoizeWeakly((catalog: Catalog) => new Readings(catalog));

/** What a catalog knows, and does not know, of how each table is read. */
export class Readings {
  private readonly unparsed: Map<Asset, { reason: string }[]>;
  private readonly doubts: Map<Column | undefined, BlindSpot[]>;
  private readonly dangling: Map<Asset, DanglingEdge[]>;
  private readonly danglingByReader: Map<Asset, DanglingEdge[]>;

  constructor(private readonly catalog: Catalog) {
    this.doubts = groupBy(catalog.unparsed, ({ column }) => column);
    this.unparsed = groupBy(this.doubts.get(undefined) ?? NONE, ({ asset }) => asset);
    this.dangling = groupBy(catalog.dangling, ({ from }) => from.asset);
    this.danglingByReader = groupBy(catalog.dangling, ({ to }) => to.asset);
  }

  readersOf(asset: Asset): Asset[] {
    return this.catalog.readersOf(asset).filter(({ presence }) => presence !== 'removed');
  }

  /** The tables that read one, themselves or through a job. */
  readonly tablesReading = memoize((table: Asset): readonly Asset[] =>
    unique(this.readersOf(table).flatMap((next) => (next.kind === 'job' ? this.readersOf(next) : next))),
  );

  /** Whether an asset reads a table, itself or through a job. */
  reads(reader: Asset, table: Asset): boolean {
    return this.allReadersOf(table).has(reader);
  }

  /** Whether an edge leads from the column into the asset. */
  feeds(column: Column, reader: Asset): boolean {
    return this.assetsFedBy(column).has(reader);
  }

  /** The assets that an edge from one of the table's columns leads to, or through. */
  linkedReadersOf(table: Asset): Asset[] {
    return [...this.linkedTo(table)].filter(isPresent);
  }

  factsOf(asset: Asset): readonly SqlFacts[] {
    return this.catalog.sqlFacts.get(asset) ?? NONE;
  }

  needOf(reader: Asset, column: Column): Need {
    return this.factsOf(reader).length === 0 ? null : (this.needsOf(reader).get(column) ?? 'not-needed');
  }

  danglingFrom(table: Asset): readonly DanglingEdge[] {
    return this.dangling.get(table) ?? NONE;
  }

  danglingInto(reader: Asset): readonly DanglingEdge[] {
    return this.danglingByReader.get(reader) ?? NONE;
  }

  /** The first reason why its code could not be read whole. */
  whyUnparsed(asset: Asset): string | undefined {
    return this.unparsed.get(asset)?.[0]?.reason;
  }

  /** The readers that are understood but for a mention of this column. */
  doubtsAbout(column: Column): readonly BlindSpot[] {
    return this.doubts.get(column) ?? NONE;
  }

  isUncompiled(asset: Asset): boolean {
    return this.whyUnparsed(asset) === NOT_COMPILED;
  }

  /** Why nothing can be said of what a step does with its input. Declared column lineage makes up for unread code. */
  whyOpaque(step: Asset): string | null {
    const unread = this.whyUnparsed(step);
    if (step.kind !== 'job') return unread && !this.hasDeclaredLineage(step) ? unread : null;
    const outputs = this.readersOf(step).filter(({ kind }) => kind === 'dataset');
    const isExplained = (output: Asset): boolean =>
      this.hasDeclaredLineage(output) || (!unread && this.factsOf(output).length > 0);
    if (outputs.length > 0 && outputs.every(isExplained)) return null;
    return unread ?? 'It is a job with no column lineage and no SQL.';
  }

  /** Whether lineage says which of the table's columns a reader uses, be it none. */
  isTraced(table: Asset, reader: Asset): boolean {
    if (reader.kind === 'dataset' && this.whyOpaque(reader)) return false;
    const linked = this.linkedTo(table);
    if (linked.has(reader)) return reader.kind !== 'job' || !this.whyOpaque(reader);
    // A table that its SQL names and the catalog lacks may be this one, under a synonym.
    const readsStranger = (): boolean =>
      this.catalog.sourcesOf(reader).some((source) => source.presence === 'absent' && source !== table);
    if (reader.kind === 'dataset')
      return (
        this.factsOf(reader).length > 0 &&
        !this.whyUnparsed(reader) &&
        (this.needsTable(reader, table) || !readsStranger())
      );
    // A dashboard lists the tables of its charts, and a scheduler's job those of the SQL that it runs.
    if (reader.kind === 'dashboard')
      return this.catalog.sourcesOf(reader).some((source) => source.kind === 'chart' && linked.has(source));
    const outputs =
      reader.kind === 'job' ? this.readersOf(reader).filter(({ kind }) => kind === 'dataset') : [];
    return (
      outputs.length > 0 &&
      !this.whyOpaque(reader) &&
      outputs.every((output) => output === table || this.isTraced(table, output))
    );
  }

  private needsTable(reader: Asset, table: Asset): boolean {
    return table.columns.some((column) => this.needsOf(reader).has(column));
  }

  private hasDeclaredLineage(table: Asset): boolean {
    return table.columns.some((column) =>
      this.catalog.edgesInto(column).some(({ origin }) => origin === 'catalog'),
    );
  }

  private readonly allReadersOf = memoize(
    (table: Asset) => new Set([...this.readersOf(table), ...this.tablesReading(table)]),
  );

  private readonly assetsFedBy = memoize(
    (column: Column) => new Set(this.catalog.edgesOutOf(column).map(({ to }) => assetOf(to))),
  );

  private readonly linkedTo = memoize((table: Asset) => {
    const linked = new Set<Asset | null>();
    for (const column of table.columns)
      for (const { to, via } of this.catalog.edgesOutOf(column)) linked.add(assetOf(to)).add(via);
    return linked;
  });

  private readonly needsOf = memoize((reader: Asset) => {
    const needs = new Map<Column, Need>();
    for (const { references } of this.factsOf(reader))
      for (const { column, span } of references)
        if (span || !needs.has(column)) needs.set(column, span ? 'by-name' : 'by-position');
    for (const { column, path } of this.factsOf(reader).flatMap(({ fieldReads }) => fieldReads))
      for (const at of path.keys()) {
        const field = lookupOf(column.asset).find([column.name, ...path.slice(0, at + 1)].join('.'));
        if (field) needs.set(field, 'by-name');
      }
    return needs;
  });
}

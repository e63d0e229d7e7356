import { append, memoize } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { type Readings, readingsOf } from '@/engine/change/impact/readings';

/** The readers of a table whose lineage does not say all that they take from it. */
export class ThinLineage {
  private readonly readings: Readings;

  constructor(private readonly catalog: Catalog) {
    this.readings = readingsOf(catalog);
  }

  /** Most tables have no such reader, and are asked about once for each column. */
  readonly isThinAfter = memoize(
    (table: Asset): boolean =>
      this.namesakesAfter(table).size > 0 ||
      [this.untracedAfter, this.partlyTracedAfter, this.unparsedAfter].some(
        (after) => after(table).length > 0,
      ) ||
      this.readings.danglingFrom(table).length > 0,
  );

  readonly untracedAfter = memoize((table: Asset): Asset[] =>
    this.readings.readersOf(table).filter((reader) => !this.readings.isTraced(table, reader)),
  );

  /** Declared lineage names the columns that such a reader takes, and not the conditions in its SQL. */
  readonly unparsedAfter = memoize((table: Asset): Asset[] =>
    this.readings
      .readersOf(table)
      .filter((reader) => this.readings.whyUnparsed(reader) && this.readings.isTraced(table, reader)),
  );

  /** The readers whose column lineage leaves a column out, which may then be made of anything that they read. */
  readonly partlyTracedAfter = memoize((table: Asset): Asset[] => {
    const untraced = new Set(this.untracedAfter(table));
    return this.readings
      .readersOf(table)
      .flatMap((next) =>
        untraced.has(next) ? [] : next.kind === 'job' ? this.readings.readersOf(next) : next,
      )
      .filter((reader) => reader !== table && reader.kind === 'dataset' && this.hasStrayColumn(reader));
  });

  /** A column with no lineage is taken to come from a source's column of the same name. */
  private readonly hasStrayColumn = memoize((table: Asset): boolean => {
    const unexplained = this.unexplainedIn(table);
    if (unexplained.length === 0) return false;
    const names = new Set(
      this.catalog
        .sourcesOf(table)
        .flatMap((source) => (source.kind === 'job' ? this.catalog.sourcesOf(source) : source))
        .flatMap((source) => (source === table ? [] : source.columns.map(({ name }) => squash(name)))),
    );
    return unexplained.some(({ name }) => !names.has(squash(name)));
  });

  /** By name, the columns of a table's readers that nothing explains. */
  readonly namesakesAfter = memoize((table: Asset): ReadonlyMap<string, Column[]> => {
    const namesakes = new Map<string, Column[]>();
    for (const column of this.readings.tablesReading(table).flatMap(this.unexplainedIn)) {
      const name = squash(column.name);
      if (column.asset !== table) append(namesakes, name, column);
    }
    return namesakes;
  });

  private readonly unexplainedIn = memoize((table: Asset): Column[] => {
    const isRead = this.readings.factsOf(table).length > 0 && !this.readings.whyUnparsed(table);
    return isRead ? [] : table.columns.filter((column) => this.catalog.edgesInto(column).length === 0);
  });
}

import { groupBy, NONE } from '@/engine/base/collections';
import { printTerm } from '@/engine/sql/print';
import { fieldOf } from '@/engine/sql/resolve/struct-fields';
import type { ColumnSource } from '@/engine/sql/resolve/table-relations';
import type { SqlTable, TableColumn, Term } from '@/engine/sql/term';
import { type Computation, computationOf } from '@/engine/sql/trace/trace';
import { entityTypeOf } from './aspects/urn';
import type { LineageTable } from './lineage-table';
import type { Script } from './sql-scripts';
import type { Asset, Edge } from './types';

const GUESSED_SCHEMA = 0.7;

/** The names of columns, by their table. */
export type LinkedColumns = Map<Asset | undefined, Set<string>>;

interface Destination {
  lineage: LineageTable;
  assetOf(table: SqlTable): Asset | undefined;
  script: Script;
  asset: Asset;
  table: SqlTable;
  via: Asset | null;
  /** The source columns that have an edge into the asset, which this adds to. */
  linked: LinkedColumns;
}

/** Adds one statement's edges into the asset that it fills. */
export class EdgeWriter {
  /** An old query from the log may name a column that has since gone, and nothing is broken by that. */
  private readonly isCurrent: boolean;
  /** The asset's struct fields, by their top-level column in lower case. */
  private readonly fields: Map<string, string[]>;

  constructor(private readonly destination: Destination) {
    const { script, table } = destination;
    this.isCurrent = entityTypeOf(script.holder) !== 'query' || script.builds.length > 0;
    this.fields = groupBy(
      (table.columns ?? []).filter((name) => name.includes('.')),
      (name) => name.slice(0, name.indexOf('.')).toLowerCase(),
    );
  }

  addValue(path: string, { expression, sources }: Computation): void {
    for (const { column, passage } of sources)
      this.add(
        column,
        path,
        passage === 'copy' ? 'copy' : 'transform',
        expression,
        passage === 'reformatted',
      );
  }

  isStruct(path: string): boolean {
    return this.fields.size > 0 && this.fields.has(path.toLowerCase());
  }

  /** Readers of a struct name its fields, so each needs an edge of its own. */
  addFields(path: string, struct: Term, source: ColumnSource): void {
    for (const name of this.fields.get(path.toLowerCase()) ?? NONE) {
      const [, ...fields] = name.split('.');
      this.addValue(
        name,
        computationOf(fields.reduce((term, field) => fieldOf(term, field, source), struct)),
      );
    }
  }

  addIndirect(column: TableColumn, expression: string): void {
    this.add(column, null, 'indirect', expression);
  }

  addIfUnlinked(column: TableColumn, clause: string): void {
    const { linked, assetOf } = this.destination;
    if (!linked.get(assetOf(column.table))?.has(column.name))
      this.addIndirect(column, `${clause} ${printTerm(column)}`);
  }

  private add(
    { table, name }: TableColumn,
    path: string | null,
    kind: Edge['kind'],
    expression: string,
    isReformatted?: boolean,
  ): void {
    const { lineage, assetOf, asset, via } = this.destination;
    const from = assetOf(table);
    this.noteLinked(from, name);
    // A job that picks the rows of a table by the table's own column fails without it.
    const isOwn = from === asset && (path === null || path.toLowerCase() === name.toLowerCase());
    const target = isOwn ? via && { asset: via, path: null } : { asset, path };
    if (!from || !target) return;
    const confidence = table.columns ? 1 : GUESSED_SCHEMA;
    lineage.addInferred(
      { asset: from, path: name },
      target,
      { kind: isOwn ? 'indirect' : kind, origin: 'sql', expression, isReformatted, confidence, via },
      this.isCurrent,
    );
  }

  /** An edge from a field counts for each struct that it lies in. */
  private noteLinked(owner: Asset | undefined, name: string): void {
    const { linked } = this.destination;
    const names = linked.get(owner) ?? new Set();
    linked.set(owner, names.add(name));
    for (let dot = name.indexOf('.'); dot !== -1; dot = name.indexOf('.', dot + 1))
      names.add(name.slice(0, dot));
  }
}

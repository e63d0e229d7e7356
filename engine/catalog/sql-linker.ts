import { append, memoize } from '@/engine/base/collections';
import { keyOf } from '@/engine/sql/dialects';
import { starOver } from '@/engine/sql/resolve/analysis';
import type { SqlTable } from '@/engine/sql/term';
import { computationOf, type TracedStatement } from '@/engine/sql/trace/trace';
import { restateSchema } from './dbt/restate-schema';
import { EdgeWriter, type LinkedColumns } from './sql-edges';
import type { SqlFacts } from './sql-facts';
import type { CatalogParts } from './sql-lineage';
import { type NamedOutput, nameOutputs, termOf } from './sql-outputs';
import type { Script } from './sql-scripts';
import { type FilledColumn, type Places, StatementFacts } from './statement-facts';
import type { Asset } from './types';

export function sqlTableOf({ name, hasSchema, columns }: Asset): SqlTable {
  return { name, columns: hasSchema ? columns.map((column) => column.name) : null };
}

/** Turns traced statements into the catalog's edges and facts. */
export class SqlLinker {
  readonly facts = new Map<Asset, SqlFacts[]>();
  readonly places: Places;
  private readonly assetOfTable = new Map<SqlTable, Asset>();
  private readonly tables = new Map<Asset, SqlTable>();
  private readonly afterReaders: (() => void)[] = [];
  private readonly afterScript: (() => void)[] = [];
  /** The source columns that the script being read has given an edge into each asset. */
  private linkedInto = memoize((_asset: Asset): LinkedColumns => new Map());

  constructor(private readonly parts: Pick<CatalogParts, 'columns' | 'lineage' | 'isSqlNewer'>) {
    const { assetOfTable } = this;
    const { columns } = parts;
    this.places = {
      assetOf: (table) => assetOfTable.get(table),
      columnOf({ table, name }) {
        const owner = assetOfTable.get(table);
        return owner && columns.resolve(owner, name);
      },
    };
  }

  /** Columns that arrive through a star over an unknown table are known only once their readers have named them. */
  linkStarredColumns(): void {
    for (const link of this.afterReaders.splice(0).reverse()) link();
  }

  /** A column is unused only if no statement of its script uses it. */
  endScript(): void {
    for (const link of this.afterScript.splice(0)) link();
    this.linkedInto = memoize(() => new Map());
  }

  /** Returns why some of the statement's outputs could not be linked. */
  link(statement: TracedStatement, asset: Asset, script: Script, via: Asset | null): string[] {
    const { lineage, columns } = this.parts;
    const { assetOf } = this.places;
    const named = nameOutputs(statement, this.tableOf(asset), script.dialect);
    const outputs = (Array.isArray(named) ? named : []).filter(
      ({ path }) => !statement.isExport || !asset.hasSchema || columns.find(asset, path),
    );
    this.shapeTable(asset, statement, outputs, script);

    const [table, linked] = [this.tableOf(asset), this.linkedInto(asset)];
    const edges = new EdgeWriter({ lineage, assetOf, script, asset, table, via, linked });
    for (const read of statement.tables) lineage.addTableRead(assetOf(read), asset, via);
    for (const { path, output, position } of outputs) {
      edges.addValue(path, output);
      if (edges.isStruct(path)) edges.addFields(path, termOf(statement, position).term, statement.terms());
    }
    for (const { column, expression } of statement.indirect) edges.addIndirect(column, expression);
    for (const { column, clause } of statement.passive) edges.addIfUnlinked(column, clause);
    // An output that has no name, and whose place is unknown, is still in the asset somewhere.
    const placed = new Set(outputs.map(({ output }) => output));
    for (const { sources } of statement.outputs.filter((output) => !placed.has(output)))
      for (const { column } of sources) edges.addIfUnlinked(column, 'SELECT');
    this.afterScript.push(() => {
      for (const column of statement.named) edges.addIfUnlinked(column, 'NAMED BUT UNUSED');
    });
    if (statement.opaques.length === 1 && statement.target?.mode !== 'by-position')
      this.afterReaders.push(() => this.linkThroughStar(statement, outputs, asset, script, edges));

    this.addFacts(statement, outputs, asset, script);
    return [...(Array.isArray(named) ? [] : [named.blindSpot]), ...statement.opaques.map(starOver)];
  }

  tableOf(asset: Asset): SqlTable {
    const table = this.tables.get(asset) ?? sqlTableOf(asset);
    this.tables.set(asset, table);
    this.assetOfTable.set(table, asset);
    return table;
  }

  /** An asset with no schema gets one from its definition, and newer SQL outranks the one that a model has. */
  private shapeTable(asset: Asset, statement: TracedStatement, named: NamedOutput[], script: Script): void {
    const { columns, isSqlNewer } = this.parts;
    const { target, opaques, outputs } = statement;
    const isWhole = opaques.length === 0 && named.length > 0 && named.length === outputs.length;
    if (!asset.hasSchema && isWhole && (!target || target.mode === 'defines')) {
      columns.inferSchema(
        asset,
        named.map(({ path }) => path),
      );
      this.tables.delete(asset);
    }
    if (isSqlNewer && script.isFromArtifacts && asset.hasSchema)
      this.tables.set(asset, { name: asset.name, columns: restateSchema(asset, statement, named, columns) });
  }

  private linkThroughStar(
    statement: TracedStatement,
    outputs: readonly NamedOutput[],
    asset: Asset,
    { dialect }: Script,
    edges: EdgeWriter,
  ): void {
    const named = new Set(outputs.map(({ path }) => this.parts.columns.resolve(asset, path)));
    for (const { name } of asset.columns.filter((column) => !named.has(column))) {
      const { output, analysis } = statement.resolved();
      const column = output.opaques[0]?.columnNamed(name, keyOf({ text: name }, dialect));
      if (!column) continue;
      edges.addValue(name, computationOf(column.term));
      edges.addFields(name, column.term, analysis);
    }
  }

  private addFacts(statement: TracedStatement, outputs: NamedOutput[], asset: Asset, script: Script): void {
    const filled: FilledColumn[] = [];
    for (const { path, output, position } of outputs) {
      const column = this.parts.columns.resolve(asset, path);
      if (column) filled.push({ column, output, position });
    }
    append(this.facts, asset, new StatementFacts(script, statement, filled, this.places));
    // A table with no schema gains a column by being asked for it, which must happen before the catalog is whole.
    for (const column of statement.named) if (!column.table.columns) this.places.columnOf(column);
  }
}

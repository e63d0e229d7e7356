import { memoize } from '@/engine/base/collections';
import { keyOf } from '@/engine/sql/dialects';
import { starOver } from '@/engine/sql/resolve/analysis';
import { computationOf, type TracedStatement } from '@/engine/sql/trace/trace';
import { restateSchema } from './dbt/restate-schema';
import { EdgeWriter, type LinkedColumns } from './sql-edges';
import type { CatalogParts } from './sql-lineage';
import { type NamedOutput, nameOutputs, termOf } from './sql-outputs';
import type { Script } from './sql-scripts';
import { type FilledColumn, type Places, StatementFacts } from './statement-facts';
import type { Asset } from './types';

/** Whether its star is over one unknown table, so that it gives whatever columns its readers name. */
export function awaitsReaders({ opaques, target }: TracedStatement): boolean {
  return opaques.length === 1 && target?.mode !== 'by-position';
}

/** Turns traced statements into the catalog's edges and facts. */
export class SqlLinker {
  readonly places: Places;
  private readonly afterReaders: (() => void)[] = [];
  private readonly afterScript: (() => void)[] = [];
  /** The source columns that the script being read has given an edge into each asset. */
  private linkedInto = memoize((_asset: Asset): LinkedColumns => new Map());

  constructor(private readonly parts: Pick<CatalogParts, 'columns' | 'lineage' | 'isSqlNewer'>) {
    const { columns } = parts;
    this.places = {
      assetOf: (table) => columns.assetOf(table),
      columnOf({ table, name }) {
        const owner = columns.assetOf(table);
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

  /** `reasons` say why some of the statement's outputs could not be linked. */
  link(
    statement: TracedStatement,
    asset: Asset,
    script: Script,
    via: Asset | null,
  ): { facts: StatementFacts; reasons: string[] } {
    const { lineage, columns } = this.parts;
    const { assetOf } = this.places;
    const named = nameOutputs(statement, columns.tableOf(asset), script.dialect);
    const outputs = (Array.isArray(named) ? named : []).filter(
      ({ path }) => !statement.isExport || !asset.hasSchema || columns.find(asset, path),
    );
    this.shapeTable(asset, statement, outputs, script);

    const [table, linked] = [columns.tableOf(asset), this.linkedInto(asset)];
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
    if (awaitsReaders(statement))
      this.afterReaders.push(() => this.linkThroughStar(statement, outputs, asset, script, edges));

    return {
      facts: this.factsOf(statement, outputs, asset, script),
      reasons: [...(Array.isArray(named) ? [] : [named.blindSpot]), ...statement.opaques.map(starOver)],
    };
  }

  /** An asset with no schema gets one from its definition, and newer SQL outranks the one that a model has. */
  private shapeTable(asset: Asset, statement: TracedStatement, named: NamedOutput[], script: Script): void {
    const { columns, isSqlNewer } = this.parts;
    const { target, opaques, outputs } = statement;
    const isWhole = opaques.length === 0 && named.length > 0 && named.length === outputs.length;
    if (!asset.hasSchema && isWhole && (!target || target.mode === 'defines'))
      columns.change({ asset, schema: named.map(({ path }) => path) });
    if (isSqlNewer && script.isFromArtifacts && asset.hasSchema)
      columns.restate(asset, restateSchema(asset, statement, named, columns));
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

  private factsOf(
    statement: TracedStatement,
    outputs: NamedOutput[],
    asset: Asset,
    script: Script,
  ): StatementFacts {
    const filled: FilledColumn[] = [];
    for (const { path, output, position } of outputs) {
      const column = this.parts.columns.resolve(asset, path);
      if (column) filled.push({ column, output, position });
    }
    const facts = StatementFacts.of(script, statement, filled, this.places);
    // A table with no schema gains a column by being asked for it, which must happen before the catalog is whole.
    for (const column of statement.named) if (!column.table.columns) this.places.columnOf(column);
    return facts;
  }
}

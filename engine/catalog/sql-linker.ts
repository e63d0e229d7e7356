import { entityTypeOf } from '@/engine/aspects/urn';
import { restateSchema } from '@/engine/dbt/restate-schema';
import { printTerm } from '@/engine/sql/print';
import type { OutputColumn } from '@/engine/sql/resolve/relation';
import type { ResolvedStatement } from '@/engine/sql/resolve/resolve-script';
import { fieldOf } from '@/engine/sql/resolve/struct-fields';
import { type SqlTable, sourcesOf, type TableColumn, type Term } from '@/engine/sql/term';
import { append, groupBy } from '@/engine/util/collections';
import type { ColumnTable } from './column-table';
import type { Derivation, LineageTable } from './lineage-table';
import { collectFacts, type SqlFacts } from './sql-facts';
import type { Script } from './sql-scripts';
import type { Asset, Column } from './types';

const GUESSED_SCHEMA = 0.7;

/** Turns resolved statements into the catalog's edges and facts. */
export class SqlLinker {
  readonly facts = new Map<Asset, SqlFacts[]>();
  private readonly assetOfTable = new WeakMap<SqlTable, Asset>();
  private readonly tables = new Map<Asset, SqlTable>();
  private readonly afterReaders: (() => void)[] = [];

  constructor(
    private readonly parts: { columns: ColumnTable; lineage: LineageTable; isSqlNewer?: boolean },
  ) {}

  /** Columns that arrive through a star over an unknown table are known only once their readers have named them. */
  linkStarredColumns(): void {
    for (const link of this.afterReaders.reverse()) link();
  }

  link(statement: ResolvedStatement, asset: Asset, script: Script, via: Asset | null): void {
    const { output, analysis } = statement;
    const { lineage, columns } = this.parts;
    // An old query from the log may name a column that has since gone, and nothing is broken by that.
    const isCurrent = entityTypeOf(script.holder) !== 'query' || script.builds.length > 0;
    const linked = new Set<TableColumn>();
    const add = (
      source: TableColumn,
      path: string | null,
      derivation: Omit<Derivation, 'via' | 'origin' | 'confidence'>,
    ): void => {
      const from = this.assetOfTable.get(source.table);
      linked.add(source);
      // A job that picks the rows of a table by the table's own column fails without it.
      const isOwn = from === asset && (path === null || path.toLowerCase() === source.name.toLowerCase());
      const target = isOwn ? via && { asset: via, path: null } : { asset, path };
      if (!from || !target) return;
      const confidence = source.table.columns ? 1 : GUESSED_SCHEMA;
      lineage.addInferred(
        { asset: from, path: source.name },
        target,
        { ...derivation, ...(isOwn && { kind: 'indirect' }), origin: 'sql', confidence, via },
        isCurrent,
      );
    };
    const addTerm = (path: string, term: Term): void => {
      for (const [source, passage] of sourcesOf(term)) {
        add(source, path, {
          kind: passage === 'copy' ? 'copy' : 'transform',
          isReformatted: passage === 'reformatted',
          expression: printTerm(term),
        });
      }
    };

    const outputs = this.nameOutputs(statement, asset);
    if (this.parts.isSqlNewer && script.isFromArtifacts && asset.hasSchema) {
      const table = { name: asset.name, columns: restateSchema(asset, statement, outputs, columns) };
      this.tables.set(asset, table);
    }
    const nested = groupBy(
      (this.tableOf(asset)?.columns ?? []).filter((name) => name.includes('.')),
      (name) => name.slice(0, name.indexOf('.')).toLowerCase(),
    );
    // Readers of a struct name its fields, so each needs an edge of its own.
    const addOutput = (path: string, { term }: OutputColumn): void => {
      addTerm(path, term);
      for (const name of nested.get(path.toLowerCase()) ?? []) {
        const fields = name.split('.').slice(1);
        addTerm(
          name,
          fields.reduce((struct, field) => fieldOf(struct, field, analysis), term),
        );
      }
    };

    for (const table of analysis.tables) lineage.addTableRead(this.assetOfTable.get(table), asset, via);
    analysis.noteStarOver(output.mysteries);
    for (const [path, column] of outputs) addOutput(path, column);
    for (const [source, { clause, term }] of analysis.indirect)
      add(source, null, { kind: 'indirect', expression: `${clause} ${printTerm(term)}` });
    for (const { column } of analysis.references) {
      const isStructOfLinked =
        !linked.has(column) &&
        [...linked].some(({ table, name }) => table === column.table && name.startsWith(`${column.name}.`));
      if (!linked.has(column) && !isStructOfLinked)
        add(column, null, { kind: 'indirect', expression: `NAMED BUT UNUSED ${printTerm(column)}` });
    }

    const [mystery, ...others] = output.mysteries;
    if (mystery && others.length === 0 && statement.target?.mode !== 'by-position') {
      this.afterReaders.push(() => {
        const named = new Set(outputs.map(([path]) => columns.resolve(asset, path)));
        for (const { name } of asset.columns.filter((column) => !named.has(column))) {
          const column = mystery.columnNamed(name, analysis.keyOf({ text: name }));
          if (column) addOutput(name, column);
        }
      });
    }

    const columnOf = ({ table, name }: TableColumn): Column | undefined => {
      const owner = this.assetOfTable.get(table);
      return owner && columns.resolve(owner, name);
    };
    const resolved = outputs.map(([path, column]): [Column | undefined, OutputColumn] => [
      columns.resolve(asset, path),
      column,
    ]);
    append(
      this.facts,
      asset,
      collectFacts({ holder: script.holder, text: script.text, columnOf }, statement, resolved, (table) =>
        this.assetOfTable.get(table),
      ),
    );
  }

  /** Pairs each output with the asset's column that it fills. An asset with no schema gets one from its definition. */
  private nameOutputs(
    { target, output, analysis }: ResolvedStatement,
    asset: Asset,
  ): [string, OutputColumn][] {
    const isOpen = output.mysteries.length > 0;
    const schema = this.tableOf(asset)?.columns;
    const topLevel = schema
      ? analysis.relationOf({ name: asset.name, columns: schema }).columns.map(({ name }) => name)
      : [];
    if (target?.mode === 'by-position' && target.columns.length === 0) {
      const constants = target.partitions?.map(({ text }) => text.toLowerCase());
      const places = topLevel.filter((name) => !constants?.includes(name?.toLowerCase() ?? ''));
      if (schema && !isOpen) return output.columns.flatMap((column, at) => pair(places[at], column));
      analysis.blindSpots.add(`It fills ${asset.name} by position, and the order of the columns is unknown.`);
      return [];
    }

    const isClashing =
      new Set(output.columns.map(({ name }) => name)).size <
      new Set(output.columns.map(({ key }) => key)).size;
    const named = output.columns.flatMap((column, at) => {
      const exact =
        column.key !== null && (isClashing || schema?.includes(column.key)) ? column.key : column.name;
      // The warehouse invents a name for a bare expression, so only its position can place it.
      return pair(
        exact ?? (!isOpen && topLevel.length === output.columns.length ? topLevel[at] : undefined),
        column,
      );
    });
    if (
      !schema &&
      !isOpen &&
      (!target || target.mode === 'defines') &&
      named.length > 0 &&
      named.length === output.columns.length
    ) {
      this.parts.columns.inferSchema(
        asset,
        named.map(([path]) => path),
      );
      this.tables.delete(asset);
    }
    return named;
  }

  assetOf(table: SqlTable): Asset | undefined {
    return this.assetOfTable.get(table);
  }

  tableOf(asset: Asset | undefined): SqlTable | undefined {
    if (!asset) return undefined;
    const table = this.tables.get(asset) ?? {
      name: asset.name,
      columns: asset.hasSchema ? asset.columns.map(({ name }) => name) : null,
    };
    this.tables.set(asset, table);
    this.assetOfTable.set(table, asset);
    return table;
  }
}

function pair(path: string | null | undefined, column: OutputColumn): [string, OutputColumn][] {
  return path ? [[path, column]] : [];
}

import { append, groupBy, memoize } from '@/engine/base/collections';
import { printTerm } from '@/engine/sql/print';
import type { OutputColumn } from '@/engine/sql/resolve/relation';
import type { ResolvedStatement } from '@/engine/sql/resolve/resolve-script';
import { fieldOf } from '@/engine/sql/resolve/struct-fields';
import { type SqlTable, sourcesOf, type TableColumn, type Term } from '@/engine/sql/term';
import { entityTypeOf } from './aspects/urn';
import type { ColumnTable } from './column-table';
import { restateSchema } from './dbt/restate-schema';
import type { Derivation, LineageTable } from './lineage-table';
import { collectFacts, type SqlFacts } from './sql-facts';
import { type NamedOutput, nameOutputs } from './sql-outputs';
import type { Script } from './sql-scripts';
import type { Asset, Column } from './types';

const GUESSED_SCHEMA = 0.7;

/** Turns resolved statements into the catalog's edges and facts. */
export class SqlLinker {
  readonly facts = new Map<Asset, SqlFacts[]>();
  private readonly assetOfTable = new WeakMap<SqlTable, Asset>();
  private readonly tables = new Map<Asset, SqlTable>();
  private readonly afterReaders: (() => void)[] = [];
  private readonly afterScript: (() => void)[] = [];
  /** The source columns that the script being read has given an edge into each asset. */
  private linkedInto = memoize((_asset: Asset) => new Set<string>());

  constructor(
    private readonly parts: { columns: ColumnTable; lineage: LineageTable; isSqlNewer?: boolean },
  ) {}

  /** Columns that arrive through a star over an unknown table are known only once their readers have named them. */
  linkStarredColumns(): void {
    for (const link of this.afterReaders.reverse()) link();
  }

  /** A column is unused only if no statement of its script uses it. */
  endScript(): void {
    for (const link of this.afterScript.splice(0)) link();
    this.linkedInto = memoize(() => new Set());
  }

  link(statement: ResolvedStatement, asset: Asset, script: Script, via: Asset | null): void {
    const { output, analysis } = statement;
    const { lineage, columns } = this.parts;
    // An old query from the log may name a column that has since gone, and nothing is broken by that.
    const isCurrent = entityTypeOf(script.holder) !== 'query' || script.builds.length > 0;
    const linked = this.linkedInto(asset);
    const add = (
      source: TableColumn,
      path: string | null,
      { kind, expression, isReformatted }: Omit<Derivation, 'via' | 'origin' | 'confidence'>,
    ): void => {
      const from = this.assetOfTable.get(source.table);
      for (const key of keysOf(source, from)) linked.add(key);
      // A job that picks the rows of a table by the table's own column fails without it.
      const isOwn = from === asset && (path === null || path.toLowerCase() === source.name.toLowerCase());
      const target = isOwn ? via && { asset: via, path: null } : { asset, path };
      if (!from || !target) return;
      const confidence = source.table.columns ? 1 : GUESSED_SCHEMA;
      lineage.addInferred(
        { asset: from, path: source.name },
        target,
        { kind: isOwn ? 'indirect' : kind, origin: 'sql', expression, isReformatted, confidence, via },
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
      (this.tableOf(asset).columns ?? []).filter((name) => name.includes('.')),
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
    analysis.noteStarOver(output.opaques);
    for (const [path, column] of outputs) addOutput(path, column);
    for (const [source, { clause, term }] of analysis.indirect)
      add(source, null, { kind: 'indirect', expression: `${clause} ${printTerm(term)}` });
    const addIfUnlinked = (columns: Iterable<TableColumn>, clause: string): void => {
      for (const column of columns)
        if (!linked.has(keysOf(column, this.assetOfTable.get(column.table)).at(-1) ?? ''))
          add(column, null, { kind: 'indirect', expression: `${clause} ${printTerm(column)}` });
    };
    for (const { clause, term } of analysis.passiveUses) addIfUnlinked(sourcesOf(term).keys(), clause);
    // An output that has no name, and whose place is unknown, is still in the asset somewhere.
    const placed = new Set(outputs.map(([, column]) => column));
    for (const column of output.columns)
      if (!placed.has(column)) addIfUnlinked(sourcesOf(column.term).keys(), 'SELECT');
    this.afterScript.push(() =>
      addIfUnlinked(new Set(analysis.references.map(({ column }) => column)), 'NAMED BUT UNUSED'),
    );

    const [opaque, ...others] = output.opaques;
    if (opaque && others.length === 0 && statement.target?.mode !== 'by-position') {
      this.afterReaders.push(() => {
        const named = new Set(outputs.map(([path]) => columns.resolve(asset, path)));
        for (const { name } of asset.columns.filter((column) => !named.has(column))) {
          const column = opaque.columnNamed(name, analysis.keyOf({ text: name }));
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

  /** An asset with no schema gets one from its definition. */
  private nameOutputs(statement: ResolvedStatement, asset: Asset): NamedOutput[] {
    const { target, output } = statement;
    const named = nameOutputs(statement, this.tableOf(asset)).filter(
      ([path]) => !statement.isExport || !asset.hasSchema || this.parts.columns.find(asset, path),
    );
    const isWhole = output.opaques.length === 0 && named.length > 0 && named.length === output.columns.length;
    if (!asset.hasSchema && isWhole && (!target || target.mode === 'defines')) {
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

  tableOf(asset: Asset): SqlTable {
    const table = this.tables.get(asset) ?? {
      name: asset.name,
      columns: asset.hasSchema ? asset.columns.map(({ name }) => name) : null,
    };
    this.tables.set(asset, table);
    this.assetOfTable.set(table, asset);
    return table;
  }
}

/** A column, after each struct that it lies in. */
function keysOf({ name }: TableColumn, owner: Asset | undefined): string[] {
  if (!name.includes('.')) return [`${owner?.id} ${name}`];
  return name.split('.').map((_, at, parts) => `${owner?.id} ${parts.slice(0, at + 1).join('.')}`);
}

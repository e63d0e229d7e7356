import { entityTypeOf } from '@/engine/aspects/urn';
import { printTerm } from '@/engine/sql/print';
import type { OutputColumn } from '@/engine/sql/resolve/relation';
import { type ResolvedStatement, resolveScript } from '@/engine/sql/resolve/resolve-script';
import { type Parsed, tableNamesIn } from '@/engine/sql/syntax';
import { type SqlTable, sourcesOf, type TableColumn } from '@/engine/sql/term';
import { append, isPresent, unique } from '@/engine/util/collections';
import { inBuildOrder } from './build-order';
import type { ColumnTable } from './column-table';
import type { Derivation, LineageTable } from './lineage-table';
import { type BlindSpot, collectFacts, type SqlFacts } from './sql-facts';
import type { Script } from './sql-scripts';
import { TableFinder, type Vicinity } from './table-finder';
import type { Asset, Column } from './types';

export interface ParsedScript extends Script {
  parsed: Parsed;
}

export interface CatalogParts {
  assets: readonly Asset[];
  assetFor(urn: string): Asset | undefined;
  columns: ColumnTable;
  lineage: LineageTable;
}

/** One script being read. */
interface Reading {
  script: ParsedScript;
  /** The asset that its blind spots are listed under. */
  subject: Asset;
  built: Asset | undefined;
  vicinity: Vicinity;
}

const GUESSED_SCHEMA = 0.7;

/** Adds the lineage that a catalog's SQL shows to what the catalog states. */
export class SqlLineage {
  readonly facts = new Map<Asset, SqlFacts[]>();
  readonly blindSpots: BlindSpot[] = [];
  private readonly finder: TableFinder;
  private readonly assetOfTable = new WeakMap<SqlTable, Asset>();
  private readonly tables = new Map<Asset, SqlTable>();
  private readonly definitions = new Map<Asset, Reading>();
  private readonly afterReaders: (() => void)[] = [];

  constructor(
    scripts: readonly ParsedScript[],
    private readonly parts: CatalogParts,
  ) {
    this.finder = new TableFinder(scripts.length > 0 ? parts.assets : [], parts.assetFor);
    const readings = scripts.flatMap((script) => this.prepare(script) ?? []);
    const current = readings.filter((reading) => !this.isSuperseded(reading));
    for (const reading of inBuildOrder(
      current,
      ({ built }) => built,
      (reading) => this.awaitedBy(reading),
    ))
      this.read(reading);
  }

  /** Columns that arrive through a star over an unknown table are known only once their readers have named them. */
  linkStarredColumns(): void {
    for (const link of this.afterReaders.reverse()) link();
  }

  private prepare(script: ParsedScript): Reading | undefined {
    const find = (urns: string[]): Asset[] => unique(urns.map(this.parts.assetFor).filter(isPresent));
    const [builds, touches] = [find(script.builds), find(script.touches)];
    const built = builds.length === 1 ? builds[0] : undefined;
    const subject = find([script.holder])[0] ?? builds[0] ?? touches.at(-1);
    if (!subject || subject.presence === 'removed') return undefined;
    const sources = built ? this.parts.lineage.sourcesOf(built) : [];
    const vicinity = {
      home: builds[0] ?? touches[0],
      platform: script.platform,
      neighbours: new Set([...builds, ...touches, ...sources]),
    };
    const reading = { script, subject, built, vicinity };

    const rival = this.definitions.get(subject);
    if (
      entityTypeOf(script.holder) === 'dataset' &&
      (!rival || standingOf(script) > standingOf(rival.script))
    )
      this.definitions.set(subject, reading);
    return reading;
  }

  /** The assets that a script may read, and whose columns only their own SQL gives. */
  private awaitedBy({ script: { parsed }, vicinity, built }: Reading): Asset[] {
    const isDeclared = (asset: Asset): boolean => asset !== built && vicinity.neighbours.has(asset);
    return [...('error' in parsed ? [] : tableNamesIn(parsed.statements))]
      .map((name) => this.finder.endingIn(name))
      .flatMap((assets) => (assets.some(isDeclared) ? assets.filter(isDeclared) : assets))
      .filter(({ hasSchema }) => !hasSchema);
  }

  /** Aliases each hold the view's logic, and only the best copy is read. */
  private isSuperseded(reading: Reading): boolean {
    return (
      entityTypeOf(reading.script.holder) === 'dataset' && this.definitions.get(reading.subject) !== reading
    );
  }

  private read(reading: Reading): void {
    const { script, subject, built, vicinity } = reading;
    const reasons = new Set<string>();
    if ('error' in script.parsed) reasons.add(script.parsed.error);
    else {
      try {
        const findTable = (name: readonly string[]): SqlTable | undefined =>
          this.tableOf(this.finder.find(name, vicinity));
        const statements = resolveScript(script.parsed.statements, { dialect: script.dialect, findTable });
        const isView = entityTypeOf(script.holder) === 'dataset';
        if (isView && statements.length === 0) reasons.add('Its SQL holds no query.');
        for (const statement of statements) {
          const { target } = statement;
          const isOwnBody =
            (isView && statement === statements.at(-1)) || (!target && statements.length === 1);
          const asset = isOwnBody
            ? built
            : target &&
              this.finder.find(
                target.name.map(({ text }) => text),
                vicinity,
              );
          if (asset && asset.presence !== 'removed') this.link(statement, asset, reading);
          else if (target && !asset)
            reasons.add(
              `The table ${target.name.map(({ text }) => text).join('.')} matches no single asset.`,
            );
          if (asset || subject.kind === 'job')
            for (const reason of statement.analysis.blindSpots) reasons.add(reason);
        }
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        reasons.add('Its SQL is nested too deeply to follow.');
      }
    }
    for (const reason of reasons) this.blindSpots.push({ asset: subject, reason });
  }

  private link(statement: ResolvedStatement, asset: Asset, { script, subject }: Reading): void {
    const { output, analysis } = statement;
    const { lineage, columns } = this.parts;
    const via = subject.kind === 'job' ? subject : null;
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
      if (!from || (from === asset && path === null)) return;
      const confidence = source.table.columns ? 1 : GUESSED_SCHEMA;
      lineage.addFromSql(
        { asset: from, path: source.name },
        { asset, path },
        { ...derivation, origin: 'sql', confidence, via },
        isCurrent,
      );
    };
    const addOutput = (path: string, { term }: OutputColumn): void => {
      for (const [source, passage] of sourcesOf(term)) {
        add(source, path, {
          kind: passage === 'copy' ? 'copy' : 'transform',
          isReformatted: passage === 'reformatted',
          expression: printTerm(term),
        });
      }
    };

    for (const table of analysis.tables) lineage.addTableRead(this.assetOfTable.get(table), asset, via);
    analysis.noteStarOver(output.mysteries);
    const outputs = this.nameOutputs(statement, asset);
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
      collectFacts({ holder: script.holder, text: script.text, columnOf }, statement, resolved),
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
      if (schema && !isOpen) return output.columns.flatMap((column, at) => pair(topLevel[at], column));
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

  private tableOf(asset: Asset | undefined): SqlTable | undefined {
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

/** SQL that parses beats SQL that does not, and a dbt project's own files beat a catalog's copy of them. */
function standingOf({ parsed, isFromArtifacts }: ParsedScript): number {
  return ('error' in parsed ? 0 : 2) + (isFromArtifacts ? 1 : 0);
}

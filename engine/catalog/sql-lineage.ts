import { uniqueBy } from '@/engine/base/collections';
import { mentionedTables } from '@/engine/sql/mentioned-tables';
import type { Doubt } from '@/engine/sql/resolve/name-facts';
import type { Syntax } from '@/engine/sql/syntax';
import type { SqlTable } from '@/engine/sql/term';
import { recallOrTrace, type TraceSlot } from '@/engine/sql/trace/stored-trace';
import { type TracedStatement, traceScript } from '@/engine/sql/trace/trace';
import { entityTypeOf } from './aspects/urn';
import { inBuildOrder } from './build-order';
import type { ColumnTable } from './column-table';
import { attachFormulas } from './formulas';
import type { LineageTable } from './lineage-table';
import { type PlacedScript, placeScript } from './place-script';
import type { BlindSpot } from './sql-facts';
import { SqlLinker } from './sql-linker';
import { type Script, treeLoaderOf } from './sql-scripts';
import { TableFinder } from './table-finder';
import type { Asset } from './types';

export interface ParsedScript extends Script {
  parsed: Syntax;
  /** Without one, it is resolved afresh. */
  slot?: TraceSlot;
}

export interface CatalogParts {
  assets: readonly Asset[];
  assetFor(urn: string): Asset | undefined;
  columns: ColumnTable;
  lineage: LineageTable;
  /** A dbt model gains the columns that its compiled SQL yields and catalog.json has yet to list. */
  isSqlNewer?: boolean;
}

/** One script being read. */
interface Reading extends PlacedScript {
  script: ParsedScript;
}

/** Adds the lineage that a catalog's SQL shows to what the catalog states. */
export class SqlLineage {
  readonly linker: SqlLinker;
  private readonly unread: BlindSpot[] = [];
  private readonly doubts: (Doubt & { subject: Asset })[] = [];
  private readonly finder: TableFinder;
  private readonly definitions = new Map<Asset, Reading>();

  constructor(
    scripts: readonly ParsedScript[],
    private readonly parts: CatalogParts,
  ) {
    this.linker = new SqlLinker(parts);
    const statements = scripts.filter(({ formula }) => formula === undefined);
    this.finder = new TableFinder(statements.length > 0 ? parts.assets : [], parts.assetFor);
    const readings = statements.flatMap((script) => this.prepare(script) ?? []);
    const current = readings.filter((reading) => !this.isSuperseded(reading));
    for (const reading of inBuildOrder(
      current,
      ({ built }) => built,
      (reading) => this.awaitedBy(reading),
    ))
      this.read(reading);
    attachFormulas(scripts, parts);
  }

  /** To be asked last, since a table with no schema has only the columns that something has named. */
  get blindSpots(): BlindSpot[] {
    const onColumns = this.doubts.flatMap(({ subject, table, name, reason }) => {
      const owner = this.linker.places.assetOf(table);
      const column = owner && this.parts.columns.find(owner, name);
      return column ? { asset: subject, reason, column } : [];
    });
    return [...this.unread, ...uniqueBy(onColumns, ({ asset, column }) => `${asset.id} ${column.id}`)];
  }

  private prepare(script: ParsedScript): Reading | undefined {
    const placed = placeScript(script, this.parts);
    if (!placed) return undefined;
    const { subject } = placed;
    const reading = { ...placed, script };

    const rival = this.definitions.get(subject);
    if (
      entityTypeOf(script.holder) === 'dataset' &&
      (!rival || standingOf(script) > standingOf(rival.script))
    )
      this.definitions.set(subject, reading);
    return reading;
  }

  /** The assets that a script may read, and whose columns only their own SQL gives. */
  private awaitedBy({ script: { parsed }, scriptContext, built }: Reading): Asset[] {
    const isDeclared = (asset: Asset): boolean => asset !== built && scriptContext.neighbours.has(asset);
    return ('error' in parsed ? [] : parsed.tableNames)
      .map((name) => this.finder.endingIn(name))
      .flatMap((assets) => (assets.some(isDeclared) ? assets.filter(isDeclared) : assets))
      .filter(({ hasSchema }) => !hasSchema || this.parts.isSqlNewer);
  }

  /** Aliases each hold the view's logic, and only the best copy is read. */
  private isSuperseded(reading: Reading): boolean {
    return (
      entityTypeOf(reading.script.holder) === 'dataset' && this.definitions.get(reading.subject) !== reading
    );
  }

  private read(reading: Reading): void {
    const { script, subject } = reading;
    const reasons = new Set(this.linkScript(reading));
    this.linker.endScript();
    for (const reason of reasons) this.unread.push({ asset: subject, reason });
    if (reasons.size > 0 && !script.obstacle) this.linkMentionedTables(reading);
  }

  /** Returns why the script is not understood, if it is not. */
  private linkScript(reading: Reading): string[] {
    const { script, scriptContext } = reading;
    const { parsed, slot, dialect } = script;
    if ('error' in parsed) return [parsed.error];
    const findTable = (name: readonly string[], namespace?: readonly string[]): SqlTable | undefined => {
      const asset = this.finder.find(name, { ...scriptContext, namespace });
      return asset && this.linker.tableOf(asset);
    };
    try {
      const loadTree = treeLoaderOf(script, parsed);
      const statements = slot
        ? recallOrTrace(slot, loadTree, { dialect, findTable })
        : traceScript(loadTree(), { dialect, findTable }).statements;
      const isView = entityTypeOf(script.holder) === 'dataset';
      const active = statements.filter(({ isIdle }) => !isIdle);
      const body = isView || (active.length === 1 && !active[0]?.target) ? active.at(-1) : undefined;
      const reasons = statements.flatMap((statement) =>
        this.linkStatement(statement, statement === body, reading),
      );
      return isView && !body && reasons.length === 0 ? ['Its SQL holds no query.'] : reasons;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return ['Its SQL is nested too deeply to follow.'];
    }
  }

  /** `isBody` says that the statement is what fills the asset that the script is known to build. */
  private linkStatement(statement: TracedStatement, isBody: boolean, reading: Reading): string[] {
    const { script, subject, built, scriptContext } = reading;
    const name = statement.target?.name.map(({ text }) => text);
    const written = isBody
      ? built
      : name && this.finder.find(name, { ...scriptContext, namespace: statement.namespace });
    const job = subject.kind === 'job' ? subject : null;
    // A statement that fills nothing still stops the script when it fails.
    const asset = written ?? built ?? job;
    const unlinked =
      asset && asset.presence !== 'removed'
        ? this.linker.link(written ? statement : withoutOutputs(statement), asset, script, job)
        : [];

    if (asset) for (const doubt of statement.doubts) this.doubts.push({ ...doubt, subject });
    const lost = name && !written ? [`The table ${name.join('.')} matches no single asset.`] : [];
    return asset ? [...lost, ...statement.blindSpots, ...unlinked] : lost;
  }

  /** A blind spot warns only those who know that it reads their table, and the catalog may not say so. */
  private linkMentionedTables({ script, subject, built, scriptContext }: Reading): void {
    if (subject !== built && subject.kind !== 'job') return;
    for (const name of mentionedTables(script.text, script.dialect.grammar))
      for (const table of this.finder.candidates(name, scriptContext))
        if (table !== built) this.parts.lineage.addTableRead(table, subject, null);
  }
}

function withoutOutputs(statement: TracedStatement): TracedStatement {
  return { ...statement, target: null, outputs: [], opaques: [] };
}

/** SQL that parses beats SQL that does not, and a dbt project's own files beat a catalog's copy of them. */
function standingOf({ parsed, isFromArtifacts }: ParsedScript): number {
  return ('error' in parsed ? 0 : 2) + (isFromArtifacts ? 1 : 0);
}

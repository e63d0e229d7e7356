import { append, unique, uniqueBy } from '@/engine/base/collections';
import { mentionedTables } from '@/engine/sql/mentioned-tables';
import type { Doubt } from '@/engine/sql/resolve/name-facts';
import type { Syntax } from '@/engine/sql/syntax';
import type { SqlTable } from '@/engine/sql/term';
import { recallOrTrace, type TraceSlot } from '@/engine/sql/trace/stored-trace';
import { type TracedStatement, traceScript } from '@/engine/sql/trace/trace';
import { entityTypeOf } from './aspects/urn';
import { inBuildOrder } from './build-order';
import type { ColumnTable } from './column-table';
import type { LineageTable } from './lineage-table';
import type { LinkJournal } from './link-journal';
import { type PlacedScript, placeScript } from './place-script';
import type { BlindSpot, SqlFacts } from './sql-facts';
import { awaitsReaders, SqlLinker } from './sql-linker';
import { type Script, treeLoaderOf } from './sql-scripts';
import type { StatementFacts } from './statement-facts';
import { TableFinder } from './table-finder';
import { type Question, TableSearch } from './table-search';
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
  journal: LinkJournal;
  /** A dbt model gains the columns that its compiled SQL yields and catalog.json has yet to list. */
  isSqlNewer?: boolean;
}

/** One script being read. */
interface Reading extends PlacedScript {
  script: ParsedScript;
}

/** What a script yields besides its edges and columns. */
interface Outcome {
  facts: [Asset, StatementFacts][];
  doubts: Doubt[];
  /** Why it is not understood, if it is not. */
  reasons: string[];
  questions: readonly Question[];
  /** It does something that the journal does not note. */
  mustRunAgain: boolean;
}

/** One script being linked. */
interface Linking extends Reading {
  search: TableSearch;
  outcome: Outcome;
}

/** Adds the lineage that a catalog's SQL shows to what the catalog states. */
export class SqlLineage {
  readonly linker: SqlLinker;
  readonly facts = new Map<Asset, SqlFacts[]>();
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
    const { journal } = this.parts;
    const { script, subject, built, scriptContext } = reading;
    const { parsed, slot: _, ...stated } = script;
    const search = new TableSearch(this.finder, scriptContext, journal);
    const { facts, doubts, reasons } = journal.run<Outcome>({
      holder: script.holder,
      input: [stated, 'error' in parsed && parsed.error],
      link: () => {
        for (const asset of [subject, built, scriptContext.home]) journal.note(asset);
        return this.link(reading, search);
      },
      stillHolds: ({ mustRunAgain, questions }) =>
        !mustRunAgain && questions.every((question) => search.answersAlike(question)),
      carry: (earlier, present) => ({
        ...earlier,
        facts: earlier.facts.map(([asset, one]) => [
          present.asset(asset),
          one.carry(present, this.linker.places),
        ]),
      }),
    });
    for (const [asset, one] of facts) append(this.facts, asset, one);
    for (const doubt of doubts) this.doubts.push({ ...doubt, subject });
    for (const reason of reasons) this.unread.push({ asset: subject, reason });
  }

  private link(reading: Reading, search: TableSearch): Outcome {
    const outcome: Outcome = {
      facts: [],
      doubts: [],
      reasons: [],
      questions: search.questions,
      mustRunAgain: false,
    };
    const linking = { ...reading, search, outcome };
    outcome.reasons = unique(this.linkScript(linking));
    this.linker.endScript();
    if (outcome.reasons.length > 0 && !reading.script.obstacle) this.linkMentionedTables(linking);
    outcome.mustRunAgain ||= search.hasAddedTable;
    return outcome;
  }

  /** Returns why the script is not understood, if it is not. */
  private linkScript(linking: Linking): string[] {
    const { script, search } = linking;
    const { parsed, slot, dialect } = script;
    if ('error' in parsed) return [parsed.error];
    const findTable = (name: readonly string[], namespace?: readonly string[]): SqlTable | undefined => {
      const asset = search.find(name, namespace);
      return asset && this.parts.columns.tableOf(asset);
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
        this.linkStatement(statement, statement === body, linking),
      );
      return isView && !body && reasons.length === 0 ? ['Its SQL holds no query.'] : reasons;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return ['Its SQL is nested too deeply to follow.'];
    }
  }

  /** `isBody` says that the statement is what fills the asset that the script is known to build. */
  private linkStatement(statement: TracedStatement, isBody: boolean, linking: Linking): string[] {
    const { script, subject, built, search, outcome } = linking;
    const name = statement.target?.name.map(({ text }) => text);
    const written = isBody ? built : name && search.find(name, statement.namespace);
    const job = subject.kind === 'job' ? subject : null;
    // A statement that fills nothing still stops the script when it fails.
    const asset = written ?? built ?? job;
    const lost = name && !written ? [`The table ${name.join('.')} matches no single asset.`] : [];
    if (!asset) return lost;
    for (const doubt of statement.doubts) outcome.doubts.push(doubt);
    if (asset.presence === 'removed') return [...lost, ...statement.blindSpots];

    const linked = written ? statement : withoutOutputs(statement);
    const { facts, reasons } = this.linker.link(linked, asset, script, job);
    outcome.facts.push([asset, facts]);
    outcome.mustRunAgain ||= awaitsReaders(linked);
    return [...lost, ...statement.blindSpots, ...reasons];
  }

  /** A blind spot warns only those who know that it reads their table, and the catalog may not say so. */
  private linkMentionedTables({ script, subject, built, search }: Linking): void {
    if (subject !== built && subject.kind !== 'job') return;
    for (const name of mentionedTables(script.text, script.dialect.grammar))
      for (const table of search.candidates(name))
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

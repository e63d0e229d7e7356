import { entityTypeOf } from '@/engine/aspects/urn';
import { resolveScript } from '@/engine/sql/resolve/resolve-script';
import { type Parsed, tableNamesIn } from '@/engine/sql/syntax';
import type { SqlTable } from '@/engine/sql/term';
import { isPresent, unique } from '@/engine/util/collections';
import { inBuildOrder } from './build-order';
import type { ColumnTable } from './column-table';
import { attachFormulas } from './formulas';
import type { LineageTable } from './lineage-table';
import type { BlindSpot } from './sql-facts';
import { SqlLinker } from './sql-linker';
import type { Script } from './sql-scripts';
import { TableFinder, type Vicinity } from './table-finder';
import type { Asset } from './types';

export interface ParsedScript extends Script {
  parsed: Parsed;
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
interface Reading {
  script: ParsedScript;
  /** The asset that its blind spots are listed under. */
  subject: Asset;
  built: Asset | undefined;
  vicinity: Vicinity;
}

/** Adds the lineage that a catalog's SQL shows to what the catalog states. */
export class SqlLineage {
  readonly linker: SqlLinker;
  readonly blindSpots: BlindSpot[] = [];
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
      .filter(({ hasSchema }) => !hasSchema || this.parts.isSqlNewer);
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
          this.linker.tableOf(this.finder.find(name, vicinity));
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
          if (asset && asset.presence !== 'removed')
            this.linker.link(statement, asset, script, subject.kind === 'job' ? subject : null);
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
}

/** SQL that parses beats SQL that does not, and a dbt project's own files beat a catalog's copy of them. */
function standingOf({ parsed, isFromArtifacts }: ParsedScript): number {
  return ('error' in parsed ? 0 : 2) + (isFromArtifacts ? 1 : 0);
}

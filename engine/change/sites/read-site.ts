import type { ParsedScript } from '@/engine/catalog/sql-lineage';
import { TableFinder } from '@/engine/catalog/table-finder';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Site } from '@/engine/dbt/site';
import { lineOfName } from '@/engine/dbt/sites/words';
import type { Analysis } from '@/engine/sql/resolve/analysis';
import { resolveScript } from '@/engine/sql/resolve/resolve-script';
import type { SqlTable } from '@/engine/sql/term';
import { append, memoize, memoizeWeakly, NONE, unique } from '@/engine/util/collections';
import { currentColumnsOf } from '../current-columns';
import { isSameName } from '../same-name';
import { columnsHandedOnBy, typedUsesIn } from '../typed-uses';

/** A name in a site, and the tables that it concerns. */
export interface NameUse {
  name: string;
  tables: readonly Asset[];
}

/** A site, with its names resolved against the columns that the project's tables have. */
export interface SiteReading {
  site: Site;
  /** The node that it is a part of, or else its first table. */
  owner: Asset;
  /** Each name that it needs of a table, whether or not the table has it. With several, any of them may. */
  needs: NameUse[];
  /** Those among them that it does something with which depends on their type. */
  typed: NameUse[];
  /** Names without a table, which a new column of one of these would make ambiguous, or has. */
  bareNames: NameUse[];
  ambiguities: NameUse[];
  /** Names that a column of one of these would take over, from a query around it. */
  fallbacks: NameUse[];
  /** Whether the name stands in it somewhere that was not understood. */
  mentions(table: Asset, name: string): boolean;
}

/** The sites that may read each table. */
export const siteReadingsOf = memoizeWeakly(
  (catalog: Catalog): ((table: Asset) => readonly SiteReading[]) => {
    const byTable = new Map<Asset, SiteReading[]>();
    if (catalog.project.size === 0) return () => NONE;
    const reader = new SiteReader(catalog);
    for (const [holder, { sites = [], scripts }] of catalog.project) {
      for (const site of sites) {
        const [reading, tables] = reader.read(site, holder, scripts);
        for (const table of tables) append(byTable, table, reading);
      }
    }
    return (table) => byTable.get(table) ?? NONE;
  },
);

export function hasUse(uses: readonly NameUse[], table: Asset, name: string): boolean {
  return uses.some((use) => isSameName(use.name, name) && use.tables.includes(table));
}

class SiteReader {
  private readonly finder: TableFinder;
  private readonly nodes: Map<unknown, Asset>;
  private readonly assetOf = new Map<SqlTable, Asset>();
  private readonly tableOf = memoize((asset: Asset): SqlTable => {
    const columns = asset.hasSchema ? currentColumnsOf(this.catalog, asset).map(({ name }) => name) : null;
    const table = { name: asset.name, columns };
    this.assetOf.set(table, asset);
    return table;
  });

  constructor(private readonly catalog: Catalog) {
    const tables = [...catalog.project.keys()];
    this.finder = new TableFinder(tables, () => undefined);
    this.nodes = new Map(tables.map((table) => [table.customProperties.dbt_unique_id, table]));
  }

  /** Gives the tables that it concerns too. */
  read(site: Site, holder: Asset, scripts: ReadonlyMap<string, ParsedScript>): [SiteReading, Asset[]] {
    const tables = site.tables.flatMap((urn) => this.catalog.byUrn.get(urn) ?? []);
    const needs: NameUse[] = (site.columns ?? []).map((name) => ({ name, tables: [holder] }));
    const reading = { site, owner: this.nodes.get(site.node) ?? holder, needs };
    const uses: Uses = {
      needs,
      typed: site.takesAnyType ? [] : [...needs],
      bareNames: [],
      ambiguities: [],
      fallbacks: [],
    };
    const failed = (site.queries ?? []).filter(
      (text) => !this.resolve(site, scripts.get(text), tables, uses),
    );

    // The rest of an incremental model's query is its lineage already.
    const isBranch = site.kind === 'incremental-branch';
    const isOwn = (use: NameUse): boolean =>
      !isBranch || use.tables.includes(holder) || lineOfName(site.words ?? '', use.name) !== undefined;
    const isExplained = (isBranch || site.kind === 'test') && site.queries && failed.length === 0;
    const doubtful = isExplained ? '' : [site.words, ...(isBranch ? [] : failed)].join('\n');
    const mentions = (table: Asset, name: string): boolean =>
      tables.includes(table) &&
      !needs.some((use) => isSameName(use.name, name)) &&
      lineOfName(doubtful, name) !== undefined;
    return [
      {
        ...{
          ...reading,
          needs: needs.filter(isOwn),
          typed: uses.typed.filter(isOwn),
          fallbacks: uses.fallbacks.filter(isOwn),
          mentions,
        },
        ...{ bareNames: uses.bareNames.filter(isOwn), ambiguities: uses.ambiguities.filter(isOwn) },
      },
      unique([...tables, ...Object.values(uses).flatMap((some) => some.flatMap((use) => use.tables))]),
    ];
  }

  /** Adds what a query names to `uses`, and says whether all of it was understood. */
  private resolve(
    site: Site,
    script: ParsedScript | undefined,
    tables: readonly Asset[],
    uses: Uses,
  ): boolean {
    if (!script || 'error' in script.parsed) return false;
    const vicinity = { home: tables[0], platform: script.platform, neighbours: new Set(tables) };
    const findTable = (name: readonly string[]): SqlTable | undefined => {
      const asset = this.finder.find(name, vicinity);
      return asset && this.tableOf(asset);
    };
    const use = (name: string, some: readonly (SqlTable | undefined)[]): NameUse => ({
      name,
      tables: some.flatMap((table) => (table && this.assetOf.get(table)) ?? []),
    });
    const statements = resolveScript(script.parsed.statements, { dialect: script.dialect, findTable });
    for (const { analysis, target, output } of statements) {
      const written =
        target?.mode === 'by-name' || (target?.mode === 'by-position' && target.columns.length > 0);
      const filled = written ? findTable(target.name.map(({ text }) => text)) : undefined;
      const terms = output.columns.map(({ term }) => term);
      const typed = [...typedUsesIn([...terms, ...analysis.rowSteps]).keys()];
      // A test only returns its rows, while a hook stores them and a measure adds them up.
      if (site.kind !== 'test' && site.kind !== 'incremental-branch')
        typed.push(...terms.flatMap(columnsHandedOnBy));
      uses.typed.push(...typed.map(({ name, table }) => use(name, [table])));
      uses.needs.push(
        ...analysis.references.map(({ column }) => use(column.name, [column.table])),
        ...analysis.missing.map((lost) => use(lost.name, lost.tables)),
        ...analysis.fieldReads
          .filter(({ column }) => column.table.columns?.some((name) => name.startsWith(`${column.name}.`)))
          .flatMap(({ column, path }) =>
            path.map((_, at) => use([column.name, ...path.slice(0, at + 1)].join('.'), [column.table])),
          ),
        ...(filled ? output.columns.flatMap(({ name }) => (name ? use(name, [filled]) : [])) : []),
      );
      uses.ambiguities.push(...analysis.ambiguities.map(({ name, tables: some }) => use(name, some)));
      for (const { name, rivals } of analysis.bareNames)
        for (const { table, effect } of rivals)
          uses[effect === 'ambiguous' ? 'bareNames' : 'fallbacks'].push(use(name, [table]));
    }
    const isWhole = ({ blindSpots, doubts }: Analysis): boolean => blindSpots.size + doubts.length === 0;
    return statements.length > 0 && statements.every(({ analysis }) => isWhole(analysis));
  }
}

type Uses = Pick<SiteReading, 'needs' | 'typed' | 'bareNames' | 'ambiguities' | 'fallbacks'>;

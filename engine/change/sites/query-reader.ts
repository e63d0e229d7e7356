import { memoize } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import type { ParsedScript } from '@/engine/catalog/sql-lineage';
import { TableFinder } from '@/engine/catalog/table-finder';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { starredTablesOf } from '@/engine/sql/resolve/relation';
import { type ResolvedStatement, resolveScript } from '@/engine/sql/resolve/resolve-script';
import type { SqlTable, TableColumn } from '@/engine/sql/term';
import { currentColumnsOf } from '../current-columns';
import { columnsHandedOnBy, typedUsesIn } from '../typed-uses';

/** A name in a site, and the tables that it concerns. */
export interface NameUse {
  name: string;
  tables: readonly Asset[];
  /**
   * `needed`: it must be in one of them. `typed`: it is given to an `operation` that depends on its type.
   * `yielded`: its values are what the query gives. `bare`: a new column of one of them would make it ambiguous,
   * and `ambiguous`: one has. `outer`: it means a column of a query around it, unless one of them has that name.
   * `counted`: the number of their columns matters, whatever the name.
   */
  how: 'needed' | 'typed' | 'yielded' | 'bare' | 'ambiguous' | 'outer' | 'counted';
  operation?: string;
}

export interface QueryReading {
  uses: NameUse[];
  /** The names of its columns, if all are known. */
  outputs: string[] | null;
  flaws: string[];
  /** Why it may not run, though nothing is known to be wrong with it. */
  doubts: string[];
  isUnderstood: boolean;
}

const UNREAD: QueryReading = { uses: [], outputs: null, flaws: [], doubts: [], isUnderstood: false };

/** The warehouse may know syntax that the parser does not. */
export const DOES_NOT_PARSE = 'has SQL that does not parse, so it may not run.';

/** Resolves the queries of sites against the columns that a project's tables have. */
export class QueryReader {
  private readonly finder: TableFinder;
  private readonly assets = new Map<SqlTable | undefined, Asset>();
  private readonly tableOf = memoize((asset: Asset): SqlTable => {
    const columns = asset.hasSchema ? currentColumnsOf(this.catalog, asset).map(({ name }) => name) : null;
    const table = { name: asset.name, columns };
    this.assets.set(table, asset);
    return table;
  });

  constructor(private readonly catalog: Catalog) {
    this.finder = new TableFinder([...catalog.project.keys()], () => undefined);
  }

  /** `tables` are those that the site is known to read, which settle a partial name. */
  read(script: ParsedScript | undefined, tables: readonly Asset[]): QueryReading {
    if (!script) return UNREAD;
    if ('error' in script.parsed) return { ...UNREAD, doubts: script.obstacle ? [] : [DOES_NOT_PARSE] };
    const scriptContext = { home: tables[0], platform: script.platform, neighbours: new Set(tables) };
    const findTable = (name: readonly string[]): SqlTable | undefined => {
      const asset = this.finder.find(name, scriptContext);
      return asset && this.tableOf(asset);
    };
    const statements = resolveScript(script.parsed.statements(), { dialect: script.dialect, findTable });
    const { output } = statements.at(-1) ?? {};
    return {
      uses: statements.flatMap((statement) => this.usesOf(statement)),
      outputs: output?.opaques.length === 0 ? output.columns.flatMap(({ name }) => name ?? []) : null,
      flaws: statements.flatMap((statement) => [...statement.analysis.flaws, ...insertFlawsOf(statement)]),
      doubts: statements.flatMap(insertDoubtsOf),
      isUnderstood:
        output !== undefined &&
        statements.every(({ analysis }) => analysis.blindSpots.size + analysis.doubts.length === 0),
    };
  }

  private usesOf(statement: ResolvedStatement): NameUse[] {
    const { analysis, target, output } = statement;
    const use = (how: NameUse['how'], name: string, tables: readonly (SqlTable | undefined)[]): NameUse => ({
      ...{ how, name, tables: tables.flatMap((table) => this.assets.get(table) ?? []) },
    });
    const ofColumns = (how: NameUse['how'], columns: Iterable<TableColumn>): NameUse[] =>
      [...columns].map(({ name, table }) => use(how, name, [table]));
    const terms = output.columns.map(({ term }) => term);
    const namesTargets =
      target?.mode === 'by-name' || (target?.mode === 'by-position' && target.columns.length > 0);
    const filled = namesTargets
      ? analysis.environment.findTable(target.name.map(({ text }) => text))
      : undefined;
    const inserted = filledByPosition(statement);
    const counted = [
      ...analysis.starUses
        .filter(({ into }) => /^(union|grouping|row)$/.test(into))
        .map(({ table }) => table),
      ...(inserted ? [inserted, ...starredTablesOf(output.columns)] : []),
    ];
    return [
      { ...use('counted', '*', counted), operation: inserted && !inserted.columns ? 'unchecked' : undefined },
      ...ofColumns(
        'needed',
        analysis.references.map(({ column }) => column),
      ),
      ...analysis.missing.map(({ name, tables }) => use('needed', name, tables)),
      ...output.columns.flatMap(({ name }) => (filled && name ? use('needed', name, [filled]) : [])),
      ...analysis.fieldReads
        .filter(({ column }) => column.table.columns?.some((name) => name.startsWith(`${column.name}.`)))
        .flatMap(({ column, path }) =>
          path.map((_, at) =>
            use('needed', [column.name, ...path.slice(0, at + 1)].join('.'), [column.table]),
          ),
        ),
      ...[...typedUsesIn([...terms, ...analysis.rowSteps], analysis.environment.dialect.grammar)].flatMap(
        ([{ name, table }, operations]) =>
          operations.map((operation) => ({ ...use('typed', name, [table]), operation })),
      ),
      ...ofColumns('yielded', terms.flatMap(columnsHandedOnBy)),
      ...analysis.ambiguities.map(({ name, tables }) => use('ambiguous', name, tables)),
      ...analysis.bareNames.flatMap(({ name, rivals }) =>
        rivals.map(({ table, effect }) => use(effect === 'ambiguous' ? 'bare' : 'outer', name, [table])),
      ),
    ];
  }
}

function filledByPosition({ analysis, target }: ResolvedStatement): SqlTable | undefined {
  if (target?.mode !== 'by-position' || target.columns.length > 0) return undefined;
  const name = target.name.map(({ text }) => text);
  // Where the project does not hold the table, only what fills it is known.
  return analysis.environment.findTable(name) ?? { name: name.join('.'), columns: null };
}

function insertFlawsOf(statement: ResolvedStatement): string[] {
  const { analysis, output } = statement;
  const table = filledByPosition(statement);
  if (!table || output.opaques.length > 0) return [];
  const given = count(output.columns.length, 'column');
  const isEven = analysis.topLevelColumnsOf(table).length === output.columns.length;
  return table.columns && !isEven
    ? [`inserts ${given} by position into ${table.name}, which has another number.`]
    : [];
}

function insertDoubtsOf({ analysis, target, output }: ResolvedStatement): string[] {
  const name = target?.name.map(({ text }) => text) ?? [];
  if (!target?.mode.startsWith('by-') || analysis.environment.findTable(name)) return [];
  return [
    `writes ${count(output.columns.length, 'column')} to ${name.at(-1)}, which the project does not declare.`,
  ];
}

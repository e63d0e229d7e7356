import { gather, isPresent, NONE, unique, uniqueBy } from '@/engine/base/collections';
import { createCanonicalizer } from '@/engine/sql/canonical';
import { isMark } from '@/engine/sql/resolve/context-marks';
import { conditionsIn, isJoinRule } from '@/engine/sql/resolve/join-rules';
import type { MissingName } from '@/engine/sql/resolve/name-facts';
import { fieldNamesOf } from '@/engine/sql/resolve/struct-fields';
import { declaredTypeOf, type SqlTable, type TableColumn } from '@/engine/sql/term';
import type { StatementNames, TracedStatement } from '@/engine/sql/trace/trace';
import type { Present } from './link-journal';
import type { SqlFacts } from './sql-facts';
import { type NamedOutput, termOf } from './sql-outputs';
import type { Asset, Column } from './types';

const canonical = createCanonicalizer();

/** How the tables and columns in a trace are found in the catalog. */
export interface Places {
  assetOf(table: SqlTable): Asset | undefined;
  columnOf(column: TableColumn): Column | undefined;
}

export interface FilledColumn extends Omit<NamedOutput, 'path'> {
  column: Column;
}

/** The part of a statement's facts that refers to no catalog. */
interface Source extends Pick<SqlFacts, 'holder' | 'text'> {
  trace: Pick<TracedStatement, 'terms' | 'names' | 'stored'>;
  /** The tables under the stars that fill its target by position. */
  inserted: readonly SqlTable[];
}

type Filled = { column: Column; position: number; starred: readonly TableColumn[] };

/** Most commands ask for few of a statement's facts, so each is worked out when it is first read. */
export class StatementFacts implements SqlFacts {
  readonly holder: string;
  readonly text: string;
  readonly columnOf: Places['columnOf'];
  private readonly assetOf: Places['assetOf'];
  private readonly trace: Source['trace'];
  private knownBasis?: SqlFacts['basis'];
  private knownOutputs?: SqlFacts['outputs'];
  private knownNames?: NameFacts;

  private constructor(
    private readonly source: Source,
    private readonly filled: readonly Filled[],
    readonly joins: SqlFacts['joins'],
    { assetOf, columnOf }: Places,
  ) {
    this.holder = source.holder;
    this.text = source.text;
    this.trace = source.trace;
    this.columnOf = columnOf;
    this.assetOf = assetOf;
  }

  static of(
    { holder, text }: Pick<SqlFacts, 'holder' | 'text'>,
    { target, outputs, joins, terms, names, stored }: TracedStatement,
    filled: readonly FilledColumn[],
    places: Places,
  ): StatementFacts {
    const isByPosition = target?.mode === 'by-position' || (target?.columns.length ?? 0) > 0;
    const inserted = isByPosition
      ? gather(outputs, ({ starred }) => starred.map(({ table }) => table))
      : NONE;
    const joined = joins
      .map((pair) => pair.map(places.columnOf))
      .filter((pair): pair is [Column, Column] => pair.every(isPresent));
    return new StatementFacts(
      { holder, text, trace: { terms, names, stored }, inserted },
      filled.map(({ column, position, output }) => ({ column, position, starred: output.starred })),
      uniqueBy(joined, ([a, b]) => `${Math.min(a.id, b.id)} ${Math.max(a.id, b.id)}`),
      places,
    );
  }

  /** The same facts in a later build. They share the terms that have been unpacked. */
  carry({ column }: Present, places: Places): StatementFacts {
    // They are all of one asset.
    const isKept = this.filled.slice(0, 1).every((one) => column(one.column) === one.column);
    return new StatementFacts(
      this.source,
      isKept ? this.filled : this.filled.map((one) => ({ ...one, column: column(one.column) })),
      this.joins.map(([a, b]) => [column(a), column(b)]),
      places,
    );
  }

  get basis(): SqlFacts['basis'] {
    // Facts that were never stored are like no others.
    const { trace, position, tables } = this.trace.stored ?? {
      trace: this.source,
      position: 0,
      tables: NONE,
    };
    const { filled } = this;
    this.knownBasis ??= { trace, position, tables: tables.map(this.assetOf).filter(isPresent), filled };
    return this.knownBasis;
  }

  get outputs(): SqlFacts['outputs'] {
    this.knownOutputs ??= this.filled.map(({ column, position, starred }) => {
      const { term, filters } = termOf(this.trace, position);
      return {
        column,
        term,
        declaredType: declaredTypeOf(term),
        fields: () => fieldNamesOf(term, this.trace.terms()),
        arrives: starred.length > 0 ? 'through-star' : 'by-name',
        starred: () => starred.map(this.columnOf).filter(isPresent),
        filters: () =>
          unique(filters.filter((filter) => !isJoinRule(filter) && !isMark(filter)).map(canonical)).sort(),
        marks: () => filters.filter(isMark),
        passed: () => conditionsIn(filters),
      };
    });
    return this.knownOutputs;
  }

  get groupings(): SqlFacts['groupings'] {
    return this.trace.terms().groupings;
  }

  get aggregations(): SqlFacts['aggregations'] {
    return this.trace.terms().aggregations;
  }

  get rowSteps(): SqlFacts['rowSteps'] {
    return this.trace.terms().rowSteps;
  }

  get starUses(): SqlFacts['starUses'] {
    return this.names.starUses;
  }

  get references(): SqlFacts['references'] {
    return this.names.references;
  }

  get flaws(): SqlFacts['flaws'] {
    return this.names.flaws;
  }

  get fieldReads(): SqlFacts['fieldReads'] {
    return this.names.fieldReads;
  }

  get bareNames(): SqlFacts['bareNames'] {
    return this.names.bareNames;
  }

  get ambiguities(): SqlFacts['ambiguities'] {
    return this.names.ambiguities;
  }

  get missing(): SqlFacts['missing'] {
    return this.names.missing;
  }

  private get names(): NameFacts {
    const { assetOf, columnOf } = this;
    this.knownNames ??= placeNames(this.trace.names(), this.source.inserted, { assetOf, columnOf });
    return this.knownNames;
  }
}

type NameFacts = Pick<SqlFacts, keyof StatementNames>;

function placeNames(
  names: StatementNames,
  inserted: readonly SqlTable[],
  { assetOf, columnOf }: Places,
): NameFacts {
  const withColumns = <Fact extends { column: TableColumn }>(
    facts: readonly Fact[],
  ): (Omit<Fact, 'column'> & { column: Column })[] =>
    facts.flatMap((fact) => {
      const column = columnOf(fact.column);
      return column ? { ...fact, column } : [];
    });
  const withAssets = <Fact extends { table: SqlTable }>(
    facts: readonly Fact[],
  ): (Omit<Fact, 'table'> & { table: Asset })[] =>
    facts.flatMap((fact) => {
      const table = assetOf(fact.table);
      return table ? { ...fact, table } : [];
    });
  const inAssets = (name: MissingName): MissingName<Asset> => ({
    ...name,
    tables: name.tables.map(assetOf).filter(isPresent),
  });
  return {
    starUses: withAssets([
      ...names.starUses,
      ...inserted.map((table) => ({ table, into: 'insert' as const })),
    ]),
    references: uniqueBy(withColumns(names.references), ({ column, span }) => `${column.id} ${span}`),
    fieldReads: uniqueBy(withColumns(names.fieldReads), ({ column, path }) => `${column.id} ${path}`),
    bareNames: names.bareNames.map((name) => ({ ...name, rivals: withAssets(name.rivals) })),
    flaws: names.flaws,
    ambiguities: names.ambiguities.map(inAssets),
    missing: names.missing.map(inAssets),
  };
}

import { gather, isPresent, NONE, unique, uniqueBy } from '@/engine/base/collections';
import { createCanonicalizer } from '@/engine/sql/canonical';
import { isMark } from '@/engine/sql/resolve/context-marks';
import { conditionsIn, isJoinRule } from '@/engine/sql/resolve/join-rules';
import type { MissingName } from '@/engine/sql/resolve/name-facts';
import { fieldNamesOf } from '@/engine/sql/resolve/struct-fields';
import { declaredTypeOf, type SqlTable, type TableColumn } from '@/engine/sql/term';
import type { StatementNames, TracedStatement } from '@/engine/sql/trace/trace';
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

/** Most commands ask for few of a statement's facts, so each is worked out when it is first read. */
export class StatementFacts implements SqlFacts {
  readonly holder: string;
  readonly text: string;
  readonly joins: SqlFacts['joins'];
  readonly columnOf: Places['columnOf'];
  private readonly assetOf: Places['assetOf'];
  private readonly trace: Pick<TracedStatement, 'terms' | 'names' | 'stored'>;
  private readonly filled: { column: Column; position: number; starred: readonly TableColumn[] }[];
  /** The tables under the stars that fill its target by position. */
  private readonly inserted: readonly SqlTable[];
  private knownOutputs?: SqlFacts['outputs'];
  private knownNames?: NameFacts;

  constructor(
    { holder, text }: Pick<SqlFacts, 'holder' | 'text'>,
    { target, outputs, joins, terms, names, stored }: TracedStatement,
    filled: readonly FilledColumn[],
    { assetOf, columnOf }: Places,
  ) {
    this.holder = holder;
    this.text = text;
    this.columnOf = columnOf;
    this.assetOf = assetOf;
    this.trace = { terms, names, stored };
    this.filled = filled.map(({ column, position, output }) => ({
      column,
      position,
      starred: output.starred,
    }));
    this.joins = uniqueBy(
      joins
        .map((pair) => pair.map(columnOf))
        .filter((pair): pair is [Column, Column] => pair.every(isPresent)),
      ([a, b]) => `${Math.min(a.id, b.id)} ${Math.max(a.id, b.id)}`,
    );
    const isByPosition = target?.mode === 'by-position' || (target?.columns.length ?? 0) > 0;
    this.inserted = isByPosition ? gather(outputs, ({ starred }) => starred.map(({ table }) => table)) : NONE;
  }

  get basis(): SqlFacts['basis'] {
    // Facts that were never stored are like no others.
    const { trace, position, tables } = this.trace.stored ?? { trace: this, position: 0, tables: NONE };
    return {
      ...{ trace, position },
      tables: tables.map(this.assetOf).filter(isPresent),
      filled: this.filled.map((one) => [one.column, one.position]),
    };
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
    this.knownNames ??= placeNames(this.trace.names(), this.inserted, { assetOf, columnOf });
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

import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Catalog, Column } from '@/engine/catalog/types';
import type { Term } from '@/engine/sql/term';
import { memoizeWeakly } from '@/engine/util/collections';
import { grammarOf } from './diff-schema';
import { type KnownType, typeOfTerm } from './term-type';
import { classOf } from './type-class';

export const typesOf = memoizeWeakly((catalog: Catalog) => new ColumnTypes(catalog));

/** The types that code gives its columns. A catalog has them only once that code has been built. */
export class ColumnTypes {
  private readonly known = new Map<Column, KnownType | null>();

  constructor(private readonly catalog: Catalog) {}

  /** The type that its readers get. */
  stored(column: Column): KnownType | null {
    const stated = this.statedByContract(column);
    if (stated) return { type: stated, isExact: true };
    const [defined, listed] = [this.defined(column), column.nativeType];
    if (defined?.isExact || !listed) return defined;
    const grammar = grammarOf(column.asset);
    const isOutdated = defined && classOf(defined.type, grammar) !== classOf(listed, grammar);
    return isOutdated && classOf(listed, grammar) !== 'unknown' ? defined : { type: listed, isExact: true };
  }

  /** The type of what its SQL selects, or of the values in its seed's file. */
  defined(column: Column): KnownType | null {
    if (!this.known.has(column)) {
      // An incremental model may define a column by itself.
      this.known.set(column, null);
      this.known.set(column, this.derive(column));
    }
    return this.known.get(column) ?? null;
  }

  /** The type of what its outermost cast is given. */
  beforeCast(column: Column): KnownType | null {
    return this.typeIn(column, (term) =>
      term.kind === 'call' && term.name === 'cast' ? term.args[0] : undefined,
    );
  }

  /** The function or operator that makes it, through copies. While that stays, so does the type, as a rule. */
  originOf(column: Column): string | null {
    const passed = new Set([column]);
    for (const step of passed) {
      const [facts, term] = this.definitionOf(step) ?? [];
      if (term?.kind === 'call') return term.name;
      if (term?.kind === 'literal') return term.text.replace(/\d+/g, '0');
      const source = term && facts?.columnOf(term);
      if (!source) return step.nativeType;
      passed.add(source);
    }
    return null;
  }

  statedByContract({ asset, name }: Column): string | null {
    const contract = this.catalog.project.get(asset)?.sites?.find(({ kind }) => kind === 'contract');
    const at = contract?.columns?.findIndex((listed) => listed.toLowerCase() === name.toLowerCase());
    return contract?.types?.[at ?? -1] ?? null;
  }

  private derive(column: Column): KnownType | null {
    const { asset, name } = column;
    const guess = this.catalog.project
      .get(asset)
      ?.header?.find((cell) => cell.name.toLowerCase() === name.toLowerCase());
    return guess?.type ? { type: guess.type, isExact: false } : this.typeIn(column, (term) => term);
  }

  private typeIn(column: Column, pick: (definition: Term) => Term | undefined): KnownType | null {
    const [facts, definition] = this.definitionOf(column) ?? [];
    const term = definition && pick(definition);
    if (!facts || !term) return null;
    return typeOfTerm(term, grammarOf(column.asset), (source) => {
      const read = facts.columnOf(source);
      return read ? this.stored(read) : null;
    });
  }

  private definitionOf(column: Column): [SqlFacts, Term] | undefined {
    const [facts, other] = this.catalog.sqlFacts.get(column.asset) ?? [];
    const term = facts?.outputs.find((output) => output.column === column)?.term;
    return facts && term && !other ? [facts, term] : undefined;
  }
}

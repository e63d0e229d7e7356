import { memoizeWeakly } from '@/engine/base/collections';
import { walk } from '@/engine/catalog/graph/walk';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Catalog, Column } from '@/engine/catalog/types';
import type { Term } from '@/engine/sql/term';
import { grammarOf } from './diff-schema';
import { type KnownType, typedArgsOf, typeOfTerm } from './term-type';
import { classOf } from './type-class';

export const typesOf = memoizeWeakly((catalog: Catalog) => new ColumnTypes(catalog));

/** The types that code gives its columns. A catalog has them only once that code has been built. */
export class ColumnTypes {
  private readonly known = new Map<Column, KnownType | null>();
  private readonly proofs = new Map<Column, KnownType | null>();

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

  /** As `defined`, but with no trust in the type that a catalog lists for another model, which an edit may have outdated. */
  proven(column: Column): KnownType | null {
    if (!this.proofs.has(column)) {
      this.proofs.set(column, null);
      const ofSource = (source: Column): KnownType | null =>
        this.isDerived(source) ? this.proven(source) : this.stored(source);
      this.proofs.set(
        column,
        this.typeIn(column, (term) => term, ofSource),
      );
    }
    return this.proofs.get(column) ?? null;
  }

  /** The functions, literals and sources that decide its type, through other models. While they stay, so does the type. */
  originOf(column: Column): string | null {
    if (!this.definitionOf(column)) return column.nativeType;
    const parts = new Set<string>();
    const columns = new Set([column]);
    for (const step of columns) {
      const [facts, definition] = this.definitionOf(step) ?? [];
      const next = (term: Term): readonly Term[] => (term.kind === 'call' ? typedArgsOf(term) : []);
      for (const term of walk(definition ? [definition] : [], next).keys()) {
        const source = term.kind === 'column' ? facts?.columnOf(term) : undefined;
        if (source && this.isDerived(source)) columns.add(source);
        else if (source) parts.add(this.stored(source)?.type.toLowerCase() ?? '');
        else parts.add(term.kind === 'literal' ? term.text.replace(/\d+/g, '0') : term.name);
      }
    }
    return [...parts].sort().join() || null;
  }

  private isDerived(column: Column): boolean {
    return this.definitionOf(column) !== undefined && !this.statedByContract(column);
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

  private typeIn(
    column: Column,
    pick: (definition: Term) => Term | undefined,
    ofSource = (source: Column): KnownType | null => this.stored(source),
  ): KnownType | null {
    const [facts, definition] = this.definitionOf(column) ?? [];
    const term = definition && pick(definition);
    if (!facts || !term) return null;
    return typeOfTerm(term, grammarOf(column.asset), (source) => {
      const read = facts.columnOf(source);
      return read ? ofSource(read) : null;
    });
  }

  private definitionOf(column: Column): [SqlFacts, Term] | undefined {
    const [facts, other] = this.catalog.sqlFacts.get(column.asset) ?? [];
    const term = facts?.outputs.find((output) => output.column === column)?.term;
    return facts && term && !other ? [facts, term] : undefined;
  }
}

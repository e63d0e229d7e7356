import { gather, isPresent, memoizeWeakly, NONE, unique } from '@/engine/base/collections';
import { walk } from '@/engine/catalog/graph/walk';
import type { Catalog, Column } from '@/engine/catalog/types';
import { columnsIn, createRewriter, type Term } from '@/engine/sql/term';
import { type Definition, type Origin, originsIn, readBy } from './definition';
import { columnOfLeaf, leafOf } from './stated-term';

/** How a column is made, followed through every table to where its values start. */
export interface Derivation {
  term: Term;
  /** As in `Rows`, gathered from every step. */
  passed: readonly Term[];
  conditions: readonly Term[];
  open: readonly Term[];
  keys: readonly Term[];
}

/** No pipeline is this deep. Past it a column counts as unknown, which is reported, and the stack is safe. */
const MAX_DEPTH = 300;

const everythingReadBy = memoizeWeakly((definition: Definition): Column[] =>
  readBy(definition, [definition.term, ...definition.passed, ...(definition.keys ?? NONE)]),
);

export class Deriver {
  private readonly known = new Map<Column, Derivation>();
  private readonly underWay = new Set<Column>();
  /** Columns on a cycle, or too deep to follow. */
  private readonly cut = new Set<Column>();

  /** `stopsAt` names columns to be taken as roots, whatever is known of them. */
  constructor(
    private readonly catalog: Catalog,
    private readonly stopsAt: (column: Column) => boolean = () => false,
  ) {}

  originOf(column: Column): Origin {
    if (this.cut.has(column)) return 'unknown';
    return this.stopsAt(column) ? 'root' : originsIn(this.catalog)(column);
  }

  of(column: Column): Derivation {
    const known = this.known.get(column);
    if (known) return known;
    if (this.underWay.has(column) || this.underWay.size >= MAX_DEPTH) this.cut.add(column);
    const origin = this.originOf(column);
    const bare = { term: leafOf(column), passed: NONE, conditions: NONE, open: NONE, keys: NONE };
    if (typeof origin === 'string') return bare;

    this.underWay.add(column);
    const derivation = this.expand(origin);
    this.underWay.delete(column);
    this.known.set(column, this.cut.has(column) ? bare : derivation);
    return this.of(column);
  }

  /** The column, and each one on the way to it. Nearest first. */
  stepsOf(column: Column): Column[] {
    this.of(column);
    const trail = walk([column], (step) => {
      const origin = this.originOf(step);
      return typeof origin === 'string' ? NONE : everythingReadBy(origin);
    });
    return [...trail.keys()];
  }

  private expand(definition: Definition): Derivation {
    const { term, passed, conditions, open, keys, isGrouped } = definition;
    const ownKeys = keys ?? NONE;
    const sourcesIn = (terms: readonly Term[]): Derivation[] =>
      readBy(definition, terms).map((read) => this.of(read));
    const everySource = everythingReadBy(definition).map((read) => this.of(read));
    const valueSources = sourcesIn([term]);
    const inline = createRewriter((part) => {
      const column = part.kind === 'column' ? definition.columnOf(part) : undefined;
      return column ? this.of(column).term : part;
    });
    const merge = (own: readonly Term[], inherited: (readonly Term[])[]): Term[] =>
      unique([...own.map(inline), ...inherited.flat()]);

    // Every row that goes into an aggregate counts. Elsewhere, a joined aggregate's filters are its own affair.
    const inherited = keys
      ? sourcesIn([term, ...conditions, ...keys]).map((source) => source.passed)
      : [
          ...valueSources.map((source) => source.conditions),
          ...sourcesIn(conditions).map((source) => source.open),
        ];
    return {
      term: inline(term),
      passed: merge(
        passed,
        everySource.map((source) => source.passed),
      ),
      conditions: merge(conditions, inherited),
      open: merge(open, isGrouped ? [] : everySource.map((source) => source.open)),
      keys: merge(
        ownKeys,
        valueSources.map((source) => source.keys),
      ),
    };
  }
}

export const deriverOf = memoizeWeakly((catalog: Catalog) => new Deriver(catalog));

/** The columns at which some derived terms start. */
export function leavesIn(terms: readonly Term[]): Column[] {
  return gather(terms, columnsIn).map(columnOfLeaf).filter(isPresent);
}

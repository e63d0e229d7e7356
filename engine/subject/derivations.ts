import { append, isPresent, memoize, NONE, unique } from '@/engine/base/collections';
import { isAssumedCopy } from '@/engine/catalog/graph/is-copy';
import { upstreamFirst } from '@/engine/catalog/graph/upstream-first';
import { platformOfTable } from '@/engine/catalog/relation';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';
import type { Classifier } from '@/engine/privacy/classify';
import { dialectOf } from '@/engine/sql/dialects';
import { type Call, partsIn, sourcesOf, type Term } from '@/engine/sql/term';
import { distinctFolds, encodesAlike, encodingOf, foldsOf, readStep, type Step } from './steps';
import { untracedBranchesOf } from './untraced-branches';

/** A value that is one root's, whole, after some steps. A union has several roots. */
export interface Derivation {
  roots: readonly Column[];
  /** The columns that it is read from directly. A root has none. */
  sources: readonly Column[];
  steps: readonly Step[];
}

const CONSTANT: Derivation = { roots: NONE, sources: NONE, steps: NONE };

/** A parameter, or a number that may be somebody's: `coalesce(customer_id, 1)` gives customer 1 every guest's order. */
const MAY_BE_KEY = /^(\?|'?[1-9]\d*'?)$/;

/** Follows each column back to where its value starts. One that is made in any other way is a root itself. */
export class Derivations {
  /** Every table, after those that it reads. */
  readonly order: ReadonlyMap<Asset, number>;
  /** The columns that would be copies, but for these upstream tables that may fill them too. */
  readonly untraced = new Map<Column, readonly Asset[]>();
  private readonly known = new Map<Column, Derivation>();
  private readonly copies = new Map<Column, Column[]>();

  constructor(
    private readonly catalog: Catalog,
    private readonly classifier: Classifier,
  ) {
    this.order = new Map(upstreamFirst(catalog).map((asset, at) => [asset, at]));
    for (const asset of this.order.keys()) this.readTable(asset);
  }

  of(column: Column): Derivation {
    return this.known.get(column) ?? { roots: [column], sources: NONE, steps: NONE };
  }

  isRoot(column: Column): boolean {
    return !this.known.has(column);
  }

  /** The root, and the columns that are made from it. */
  holdersOf(root: Column): Column[] {
    return [root, ...(this.copies.get(root) ?? [])];
  }

  /** Reads the terms of one statement that builds the table. Null is a value that is not one column's. */
  readerOf(table: Asset, facts: SqlFacts): (term: Term) => Derivation | null {
    const { grammar } = dialectOf(platformOfTable(table));
    const read = memoize((term: Term): Derivation | null => {
      if (term.kind === 'literal') return MAY_BE_KEY.test(term.text) ? null : CONSTANT;
      if (term.kind === 'column') {
        const source = facts.columnOf(term);
        return source ? this.through(source) : null;
      }
      if (term.name === 'neg' && term.args[0]?.kind === 'literal') return CONSTANT;
      const branches = branchesOf(term) ?? this.pickedBy(term, facts);
      if (branches) return merge(branches.map(read));
      if (/^(try_)?cast$/.test(term.name) && term.args[0] && read(term.args[0]) === CONSTANT) return CONSTANT;
      const found = readStep(term, grammar);
      const inner = found && read(found.operand);
      return inner?.roots.length && found ? { ...inner, steps: [...inner.steps, found.step] } : null;
    });
    return read;
  }

  private readTable(table: Asset): void {
    const written = new Map<Column, (Derivation | null)[]>();
    for (const facts of this.catalog.sqlFacts.get(table) ?? []) {
      const read = this.readerOf(table, facts);
      for (const { column, term } of facts.outputs) append(written, column, read(term));
    }
    for (const column of table.columns) {
      const fromSql = written.get(column);
      // A table's own SQL outranks the edges that a connector states for it, but a job may write to it as well.
      const edges = this.catalog
        .edgesInto(column)
        .filter(({ via, origin }) => !fromSql || (via !== null && origin === 'catalog'));
      const merged = merge([...(fromSql ?? []), ...edges.map((edge) => this.along(edge))]);
      // An incremental model reads itself, and a cycle has been cut somewhere.
      const roots = merged?.roots.filter((root) => root !== column) ?? [];
      if (!merged || roots.length === 0) continue;
      const isSameValue = (other: Column): boolean =>
        this.of(other).roots.every((root) => roots.includes(root));
      const branches = fromSql ? NONE : untracedBranchesOf(this.catalog, column, isSameValue);
      if (branches.length > 0) {
        this.untraced.set(column, branches);
        continue;
      }
      this.known.set(column, { ...merged, roots, sources: merged.sources.filter((one) => one !== column) });
      for (const root of roots) append(this.copies, root, column);
    }
  }

  private along(edge: Edge): Derivation | null {
    return edge.kind === 'copy' || isAssumedCopy(this.catalog, edge) ? this.through(edge.from) : null;
  }

  private through(source: Column): Derivation {
    return { ...this.of(source), sources: [source] };
  }

  /** `max(patient_id)` over the lines of one claim is its patient. Over a country it is nobody in particular. */
  private pickedBy(call: Call, { aggregations, columnOf }: SqlFacts): readonly Term[] | null {
    if (!/^(min|max|any_value)$/.test(call.name) || call.args.length !== 1) return null;
    const keys = aggregations.find(({ values }) => values.some((value) => partsIn(value).has(call)))?.keys;
    const isOfOne = (keys ?? [])
      .flatMap((key) => [...sourcesOf(key)])
      .map(([named, passage]) => passage !== 'transform' && columnOf(named))
      .some((key) => key && (this.classifier.identityOf(key) === 'key' || this.classifier.isRecordKey(key)));
    return isOfOne ? call.args : null;
  }
}

/** The values that a call chooses between. */
function branchesOf({ name, args }: Call): readonly Term[] | null {
  if (/^(union|coalesce|nvl|ifnull)$/.test(name)) return args;
  if (name === 'nullif') return args.slice(0, 1);
  if (name === 'if' || name === 'iff') return args.slice(1);
  if (name !== 'case') return null;
  return args.filter((_, at) => at % 2 === 1 || at === args.length - 1);
}

function merge(branches: readonly (Derivation | null)[]): Derivation | null {
  if (!branches.every(isPresent)) return null;
  const own = branches.filter((branch) => branch !== CONSTANT);
  const [first = CONSTANT] = own;
  if (own.length < 2) return first;
  if (!own.every(({ steps }) => encodesAlike(steps, first.steps))) return null;
  return {
    roots: unique(own.flatMap(({ roots }) => roots)),
    sources: unique(own.flatMap(({ sources }) => sources)),
    steps: [...encodingOf(first.steps), ...distinctFolds(own.flatMap(({ steps }) => foldsOf(steps)))],
  };
}

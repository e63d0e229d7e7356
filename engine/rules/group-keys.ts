import { groupBy, memoize, NONE, once } from '@/engine/base/collections';
import { singular, squash, wordSet, wordsOf } from '@/engine/base/words';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { walk } from '@/engine/catalog/graph/walk';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';
import { CATEGORIES } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { isAggregate } from '@/engine/privacy/aggregates';
import { type Classifier, createClassifier } from '@/engine/privacy/classify';
import type { Effect } from '@/engine/privacy/passage';
import { type Readers, readersOf } from '@/engine/privacy/readers';
import { sourcesOf, type Term } from '@/engine/sql/term';

/** How many people share a value. `one` is a single person or record. */
export type GroupSize = 'one' | 'unclear' | 'many';

export function smallestOf(sizes: readonly GroupSize[]): GroupSize {
  return sizes.includes('one') ? 'one' : sizes.includes('unclear') ? 'unclear' : 'many';
}

/** What a name ends in when its values sort rows into a few kinds or periods. */
const KINDS = wordSet(`
  band bucket category class cohort currency date day division flag grade kind language level line market medium
  method mode month payer period priority program quarter reason segment source specialty stage state status tier type
  unit version week year`);
const THINGS = wordSet(
  'app campaign category channel city country county course model plan product region service sku',
);
/** These only say in which form a name's subject is written. */
const FORMS = wordSet('cd code desc description id key label name nm number');
const FLAG = /^(is|has)[_A-Z ]/;
const REMAINDER = /%|\bmod\s*\(/i;

/** Whether the term gives each row a value of its own, as a surrogate key does. */
export function numbersRows(term: Term): boolean {
  if (term.kind !== 'call') return false;
  const [first, ...keys] = term.args;
  if (term.name === 'cast') return first !== undefined && numbersRows(first);
  if (term.name !== 'over') return /uuid|^newid$/.test(term.name);
  const isPartitioned = keys.some(
    (key) => key.kind === 'call' && key.name === 'partition by' && key.args.length > 0,
  );
  return first?.kind === 'call' && first.name === 'row_number' && !isPartitioned;
}

/** Says what a column makes of the people who are grouped by it, from keys, tests, joins, lineage and names. */
export class GroupKeys {
  private readonly classifier: Classifier;
  private readonly readers: Readers;

  constructor(
    private readonly catalog: Catalog,
    policy: Policy,
  ) {
    this.classifier = createClassifier(catalog, policy);
    this.readers = readersOf(catalog, policy);
  }

  /** A column that says nothing itself is as telling as what it is made from. */
  readonly sizeOf = memoize((column: Column): GroupSize => {
    const sizes: GroupSize[] = [];
    walk([column], (step) => {
      const edges = this.catalog.edgesInto(step).filter((edge) => this.isExplained(edge));
      const own = this.statedSizeOf(step) ?? (edges.length === 0 ? this.sizeOfRoot(step) : null);
      if (own) sizes.push(own);
      return (own ? NONE : edges).flatMap((edge) => {
        const size = this.sizeAfter(edge.from, this.effectOf(edge, step));
        if (size) sizes.push(size);
        return size ? [] : edge.from;
      });
    });
    // Columns that only feed each other say nothing.
    return sizes.length > 0 ? smallestOf(sizes) : 'unclear';
  });

  /** Null where the expression keeps values apart, so that the column decides. */
  sizeAfter(column: Column, effect: Effect): GroupSize | null {
    if (effect === 'kept' || effect === 'hashed' || effect === 'computed') return null;
    if (effect !== 'coarse' || column.type === 'date' || column.type === 'number') return 'many';
    // A part of a key may be all that matters of it.
    return (this.statedSizeOf(column) ?? this.sizeOfRoot(column)) === 'many' ? 'many' : 'unclear';
  }

  /** Whether the column is a time as its source recorded it, which few records share. */
  isMoment(column: Column): boolean {
    const trail = walk([column], (step) =>
      this.catalog.edgesInto(step).flatMap(({ kind, from }) => (kind === 'copy' ? from : [])),
    );
    const root = [...trail.keys()].at(-1) ?? column;
    const isTime = root.type === 'date' && /time/i.test(root.nativeType ?? '');
    const isRecorded = this.catalog.edgesInto(root).length === 0;
    return isTime && isRecorded && !this.isNamedForKind(root) && !this.classifier.isDeclined(column);
  }

  /** Whether the columns hold the whole declared key of a table of people. */
  coverKey(columns: readonly Column[]): boolean {
    const held = walk(columns, (column) => this.copiedBy(column));
    return [...held.keys()].some(
      ({ isKey, asset }) =>
        isKey &&
        this.classifier.peopleTables.has(asset) &&
        asset.columns.every((column) => !column.isKey || held.has(column)),
    );
  }

  private isExplained(edge: Edge): boolean {
    return edge.expression !== null || isCopy(this.catalog, edge);
  }

  private effectOf(edge: Edge, to: Column): Effect {
    if (isCopy(this.catalog, edge)) return 'kept';
    const effect = this.classifier.passages.effectOn(edge, to);
    // `customer_id % 10` is ten crowds.
    return effect === 'computed' && REMAINDER.test(edge.expression ?? '') ? 'tested' : effect;
  }

  private statedSizeOf(column: Column): GroupSize | null {
    const { classifier } = this;
    if (classifier.isDeclined(column)) return 'many';
    if (this.isKey(column)) return 'one';
    const category = (classifier.classOf(column) ?? classifier.carriedBy(column))?.category;
    const isTrait = category && category !== 'user' && CATEGORIES[category].role !== 'content';
    const isFew = column.type === 'boolean' || column.type === 'date' || isTrait;
    return isFew || this.isTested(column, 'enumeratedColumns') ? 'many' : null;
  }

  private sizeOfRoot(column: Column): GroupSize {
    if (this.isLinkedToKey(column)) return 'one';
    const isConstant = this.termsOf(column).some((term) => sourcesOf(term).size === 0);
    return isConstant || this.isNamedForKind(column) || this.isOfLookup(column) ? 'many' : 'unclear';
  }

  /** A list of products or of codes has no row for a person. */
  private isOfLookup(column: Column): boolean {
    const { catalog, classifier } = this;
    const { asset } = column;
    if (classifier.peopleTables.has(asset) || classifier.isRooted(column)) return false;
    return catalog.edgesInto(column).length === 0 && !isAggregate(catalog, asset, classifier);
  }

  private isNamedForKind({ name, asset }: Column): boolean {
    const { parser } = this.readers.names.ownContextOf(asset);
    const head = wordsOf(name)
      .map(singular)
      .findLast((word) => !FORMS.has(word));
    if (head === undefined) return false;
    const isKind = [KINDS, THINGS].some((words) => words.has(head) || words.has(`${head}s`));
    return isKind || parser.isOrganisation(head) || FLAG.test(name);
  }

  /** Whether each value stands for one person, or one of their records. */
  isKey(column: Column): boolean {
    const { classifier } = this;
    if (classifier.identifies(column) || classifier.isRecordKey(column)) return true;
    const { asset } = column;
    if (!classifier.peopleTables.has(asset)) return false;
    const isOnlyKey = column.isKey && !asset.columns.some((other) => other.isKey && other !== column);
    return (
      isOnlyKey ||
      this.isTested(column, 'uniqueColumns') ||
      this.grainOf(asset) === column ||
      this.termsOf(column).some(numbersRows)
    );
  }

  private termsOf(column: Column): readonly Term[] {
    const statements = this.catalog.sqlFacts.get(column.asset);
    return (
      statements?.flatMap(({ outputs }) =>
        outputs.flatMap((one) => (one.column === column ? one.term : [])),
      ) ?? NONE
    );
  }

  private isTested({ asset, name }: Column, test: 'uniqueColumns' | 'enumeratedColumns'): boolean {
    return this.catalog.project.get(asset)?.[test]?.some((one) => squash(one) === squash(name)) ?? false;
  }

  /** The one column that a table is grouped by, if each of its rows has one person's identifier. */
  private readonly grainOf = memoize((table: Asset): Column | null => {
    const [facts] = this.catalog.sqlFacts.get(table) ?? NONE;
    const [key, ...others] = facts?.groupings.at(-1) ?? NONE;
    const isOfOne = key && others.length === 0 && this.classifier.personKeyOf(table);
    return (isOfOne && facts?.outputs.find(({ term }) => term === key)?.column) || null;
  });

  private copiedBy(column: Column): Column[] {
    const [edge, ...others] = this.catalog.edgesInto(column);
    return edge && others.length === 0 && isCopy(this.catalog, edge) ? [edge.from] : [];
  }

  /** One hop only, so that a careless join does not make a key of all that it meets. */
  private isLinkedToKey(root: Column): boolean {
    const hasKey = (start: Column): boolean => this.copiesOf(start).some((column) => this.isKey(column));
    return hasKey(root) || (this.pairsByRoot().get(root) ?? NONE).some(([, other]) => hasKey(other));
  }

  private readonly copiesOf = memoize((root: Column): Column[] => {
    const next = (column: Column): Column[] =>
      this.catalog
        .edgesOutOf(column)
        .flatMap(({ to }) => (isColumn(to) && this.copiedBy(to).length > 0 ? to : []));
    return [...walk([root], next).keys()];
  });

  /** The roots of the columns that a join or a foreign key pairs, each way round. */
  private readonly pairsByRoot = once(() => {
    const { sqlFacts, foreignKeys } = this.catalog;
    const rootOf = (column: Column): Column =>
      [...walk([column], (one) => this.copiedBy(one)).keys()].at(-1) ?? column;
    const joins = [...sqlFacts.values()].flat().flatMap(({ joins }) => joins);
    const pairs = [...foreignKeys, ...joins].map(([a, b]) => [rootOf(a), rootOf(b)] as const);
    return groupBy([...pairs, ...pairs.map(([a, b]) => [b, a] as const)], ([root]) => root);
  });
}

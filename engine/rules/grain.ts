import { isPresent, memoize, unique } from '@/engine/base/collections';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { walk } from '@/engine/catalog/graph/walk';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { CATEGORIES } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { collects, isAggregate, splitAtAggregates } from '@/engine/privacy/aggregates';
import { type Classifier, createClassifier } from '@/engine/privacy/classify';
import { effectsIn } from '@/engine/privacy/passage';
import { oncePerCatalog } from '@/engine/privacy/readers';
import { partsIn, sourcesOf, type Term } from '@/engine/sql/term';
import { GroupKeys, type GroupSize, numbersRows, smallestOf } from './group-keys';
import { dropsSmallGroups, type GroupTrait, narrowingAmong, pinnedBy } from './narrow-groups';

/** A table whose rows stand for groups of people. */
export interface Grouping {
  /** The keys of which nothing shows that many people share a value. With any, a group may be one person. */
  unclearKeys: Column[];
  /** Traits that many people share one by one, and few together. A group may be one person then too. */
  narrowKeys: Column[];
}

interface Key {
  column: Column;
  size: GroupSize;
  /** It is grouped by a part of the column, or a test of it. */
  isCoarse?: boolean;
}

const KEEPS_ROWS = /^(from|with|limit|order by)$/;

/** Says what one row of a table stands for. To count as an aggregate, it has to show that. */
export class Grain {
  readonly keys: GroupKeys;
  private readonly classifier: Classifier;

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
  ) {
    this.classifier = createClassifier(catalog, policy);
    this.keys = new GroupKeys(catalog, policy);
  }

  /** Null where a row is a person or a record. A group that lists its members is one, and so is a date of birth. */
  readonly groupingOf = memoize((table: Asset): Grouping | null => {
    const { catalog, classifier } = this;
    const statements = catalog.sqlFacts.get(table);
    const isGrouped = !classifier.peopleTables.has(table) && isAggregate(catalog, table, classifier);
    if (!isGrouped && !statements?.every((facts) => this.hasOnlyTotals(facts) || this.isListOfValues(facts)))
      return null;
    const isOfOne = (column: Column): boolean =>
      classifier.identifies(column) || this.copiesBirthDate(column);
    if (table.columns.length === 0 || table.columns.some(isOfOne)) return null;
    if (statements?.some((facts) => outerKeysOf(facts).some(numbersRows))) return null;
    if (this.isHeldToOnePerson(table)) return null;
    const keys = [
      ...(statements?.flatMap((facts) => this.keysIn(facts)) ?? this.keysWithoutSql(table)),
      ...this.membersIn(table),
    ];
    const size = smallestOf(keys.map((key) => key.size));
    if (size === 'one' || this.keys.coverKey(keys.map(({ column }) => column))) return null;
    const isGuarded = statements?.every((facts) => dropsSmallGroups(facts, this.policy.measure.k));
    return {
      unclearKeys: unique(keys.flatMap((key) => (key.size === 'unclear' ? key.column : []))),
      narrowKeys: isGuarded ? [] : narrowingAmong(keys.flatMap((key) => this.traitOf(key) ?? [])),
    };
  });

  /** Whether a table of totals may have a group of one person. */
  mayGroupOne(table: Asset): boolean {
    const grouping = this.groupingOf(table);
    return grouping !== null && grouping.unclearKeys.length + grouping.narrowKeys.length > 0;
  }

  /** The grouping that a column only sums up, whatever it is called or labelled. */
  totalledBy(column: Column): Grouping | null {
    const { catalog, classifier } = this;
    const grouping = this.groupingOf(column.asset);
    if (!grouping || !classifier.classOf(column)) return grouping;
    // The longest of a group's notes is still somebody's.
    return classifier.carriedBy(column) && !catalog.edgesInto(column).some(collects) ? grouping : null;
  }

  /** Whether anything in an asset could say who its rows are about. Of one that shows no columns, anything could. */
  readonly maySingleOut = memoize((asset: Asset): boolean => {
    if (asset.kind === 'metric') return false;
    const read = asset.kind === 'chart' ? this.catalog.edgesIntoAsset(asset).map(({ from }) => from) : [];
    const columns = asset.columns.length > 0 ? asset.columns : read;
    if (columns.length === 0 || columns.some((column) => this.classifier.identifies(column))) return true;
    if (this.groupingOf(asset)) return this.mayGroupOne(asset);
    const families = (): unknown[] =>
      unique(columns.flatMap((one) => this.classifier.traitOf(one)?.family ?? []));
    const isTelling = (column: Column): boolean =>
      this.keys.sizeOf(column) !== 'many' || this.copiesBirthDate(column);
    return columns.some(isTelling) || families().length > 1;
  });

  /** By a filter of its own, or of a table of people that it is made from. */
  private isHeldToOnePerson(table: Asset): boolean {
    const { catalog, classifier, policy } = this;
    const tables = walk([table], (step) =>
      catalog.sourcesOf(step).filter((source) => classifier.peopleTables.has(source)),
    );
    return [...tables.keys()]
      .flatMap((step) => catalog.sqlFacts.get(step) ?? [])
      .some((facts) => pinnedBy(facts, policy.measure.k).some((column) => classifier.identifies(column)));
  }

  private keyOf(column: Column): Key {
    return { column, size: this.keys.sizeOf(column) };
  }

  private traitOf({ column, isCoarse = false }: Key): GroupTrait | null {
    const trait = this.classifier.carriedBy(column);
    return trait && { ...trait, column, isCoarse: isCoarse || trait.isCoarse };
  }

  /** What a statement groups by, and whatever else gets past its aggregates. */
  private keysIn(facts: SqlFacts): Key[] {
    const terms = outerKeysOf(facts);
    const grouped = new Set(terms.flatMap((term) => [...sourcesOf(term).keys()]));
    const { bare } = splitAtAggregates(facts.outputs.map(({ term }) => term));
    const passing = facts.outputs.flatMap(({ term }) =>
      [...effectsIn(term)].filter(([column]) => bare.has(column) && !grouped.has(column)),
    );
    const effects = terms.filter((term) => !isRemainder(term)).flatMap((term) => [...effectsIn(term)]);
    return [...effects, ...passing].flatMap(([named, effect]): Key | [] => {
      const column = facts.columnOf(named);
      if (!column) return [];
      if (terms.includes(named) && this.keys.isMoment(column)) return { column, size: 'unclear' };
      const size = this.keys.sizeAfter(column, effect);
      return size ? { column, size, isCoarse: true } : this.keyOf(column);
    });
  }

  /** A number is taken for a total, unless it is a copy. */
  private keysWithoutSql({ columns }: Asset): Key[] {
    const isCopied = (column: Column): boolean =>
      this.catalog.edgesInto(column).some((edge) => isCopy(this.catalog, edge));
    return columns
      .filter((column) => isCopied(column) || column.type === 'string')
      .map((column) => this.keyOf(column));
  }

  /** The values of its members that a group lists, or of which it keeps one, as `max(acct_ref)` does. */
  private membersIn({ columns }: Asset): Key[] {
    const { catalog, classifier, keys } = this;
    return columns.flatMap((column) =>
      catalog.edgesInto(column).flatMap((edge): Key | [] => {
        const { from } = edge;
        if (collects(edge)) return this.keyOf(from);
        const isKept = edge.kind === 'transform' && classifier.passages.effectOn(edge, column) === 'kept';
        const mayName = isKept && (from.type === 'string' ? keys.sizeOf(from) !== 'many' : keys.isKey(from));
        return mayName ? { column: from, size: 'unclear' } : [];
      }),
    );
  }

  /** It may group by person on the way, as it does for the mean of each person's count. */
  private hasOnlyTotals(facts: SqlFacts): boolean {
    const { bare, hasAggregate } = splitAtAggregates(facts.outputs.map(({ term }) => term));
    if (!hasAggregate) return false;
    const grouped = new Set<Term>(outerKeysOf(facts).flatMap((term) => [...sourcesOf(term).keys()]));
    return (
      [...bare].every((part) => part.kind !== 'column' || grouped.has(part)) &&
      this.keysIn(facts).every(({ size }) => size === 'many')
    );
  }

  /** `select distinct diagnosis` has each value once, and nobody in it. With a second kind of fact, it has people. */
  private isListOfValues({ outputs, rowSteps, columnOf }: SqlFacts): boolean {
    const last = rowSteps.findLast((step) => step.kind !== 'call' || !KEEPS_ROWS.test(step.name));
    const isDistinct =
      last?.kind === 'call' && (last.name === 'group by' || (last.name === 'distinct' && !last.args.length));
    if (!isDistinct || splitAtAggregates(outputs.map(({ term }) => term)).hasAggregate) return false;
    const columns = outputs.flatMap(({ term }) => [...sourcesOf(term).keys()].map(columnOf));
    const categories = columns
      .filter(isPresent)
      .flatMap((one) => this.classifier.classOf(one)?.category ?? []);
    return (
      unique(categories.map((category) => CATEGORIES[category].family)).length <= 1 &&
      columns.every((column) => column && column.type !== 'date' && this.keys.sizeOf(column) === 'many')
    );
  }

  private copiesBirthDate(column: Column): boolean {
    return this.catalog.edgesInto(column).some((edge) => {
      const found = this.classifier.carriedBy(edge.from);
      return found?.family === 'birth-date' && !found.isCoarse && isCopy(this.catalog, edge);
    });
  }
}

/** The keys of the aggregates that a statement gives out. One that is summed up again, or grouped by, has no say. */
function outerKeysOf({ outputs, aggregations, groupings }: SqlFacts): readonly Term[] {
  const { bare } = splitAtAggregates(outputs.map(({ term }) => term));
  const given = aggregations.filter(({ values }) => values.some((value) => bare.has(value)));
  const inKeys = new Set(given.flatMap(({ keys }) => keys.flatMap((key) => [...partsIn(key)])));
  const outer = given.filter(({ values }) => !values.some((value) => inKeys.has(value)));
  return outer.length > 0 ? outer.flatMap(({ keys }) => keys) : (groupings.at(-1) ?? []);
}

function isRemainder(term: Term): boolean {
  return term.kind === 'call' && (term.name === '%' || term.name === 'mod');
}

export const grainOf = oncePerCatalog((catalog, policy) => new Grain(catalog, policy));

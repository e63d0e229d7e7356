import { memoize, once, unique } from '@/engine/base/collections';
import { isSameJson } from '@/engine/base/same-json';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { upstreamFirst } from '@/engine/catalog/graph/upstream-first';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';
import { CATEGORIES, type Category, type Form, isEvent, isSpecial, isWeak } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { collects, isAggregate, isGroupedByPerson, isStatistic } from './aggregates';
import { ClaimReader } from './claims';
import {
  type Circumstances,
  type Classification,
  createClassCarrier,
  type EarlierClassification,
  HOLDERS,
  type Holder,
  recallEffects,
  tablesStillClassed,
} from './classification';
import { type ColumnClass, roleOf, type TraitClass } from './column-class';
import { type Arrival, inheritClass } from './inherit';
import { isRecordKey, subjectKeyAmong } from './keys';
import { createListingReader, type Listing } from './listings';
import { describesItsRow, lookupsBy } from './lookups';
import { isHuman } from './names/table-reader';
import { Passages } from './passage';
import { oncePerCatalog, type Readers, readersOf } from './readers';
import { constantsOf, keysJoinedTo } from './sql-clues';

/** Gives every column its class, and every table its person. It reads each table once, sources first. */
export class Classifier {
  /** The datasets whose rows are about people, each after those that it reads. */
  readonly peopleTables = new Set<Asset>();
  readonly passages: Passages;
  private readonly aggregates = new Set<Asset>();
  private readonly classes: (ColumnClass | null)[];
  private readonly traits: (TraitClass | null)[];
  private readonly holders: (Holder | null)[];
  private readonly lookupKeys = new Map<Column, readonly Column[]>();
  private readonly readers: Readers;
  private readonly claims: ClaimReader;
  private readonly listingOf: (asset: Asset) => Listing;
  private readonly order: readonly Asset[];

  /** With `last`, it reads only the tables that a change since then can reach. */
  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    last?: EarlierClassification,
  ) {
    const earlier = last && isSameJson(last.classification.policy, policy) ? last : undefined;
    this.readers = readersOf(catalog, policy, earlier?.classification.circumstances.tablesRead);
    this.claims = new ClaimReader(catalog, this.readers, policy.pii);
    this.passages = new Passages(
      catalog,
      (column) =>
        isGroupedByPerson(catalog, column.asset, this) ||
        catalog
          .edgesInto(column)
          .some(({ from, expression }) => this.identifies(from) && /partition by/i.test(expression ?? '')),
      earlier && ((column) => recallEffects(earlier, column)),
    );
    this.listingOf = createListingReader(this.readers.names, policy.privacy);
    this.classes = catalog.columns.map(() => null);
    this.traits = catalog.columns.map(() => null);
    this.holders = catalog.columns.map(() => null);
    this.order = upstreamFirst(catalog);
    const carryOver = earlier && this.createCarrier(earlier);
    for (const asset of this.order) if (!carryOver?.(asset)) this.read(asset);
  }

  /** For the classifier of this catalog's next state. */
  get classification(): Classification {
    const { policy, peopleTables, aggregates, classes, holders, lookupKeys, passages } = this;
    return {
      ...{ policy, peopleTables, aggregates, classes, holders, lookupKeys },
      circumstances: this.circumstances(),
      effects: passages.effects,
    };
  }

  /** What personal data a column holds. A trait is nobody's until its table is about people. */
  classOf(column: Column): ColumnClass | null {
    const found = this.classes[column.id] ?? null;
    if (!found || this.peopleTables.has(column.asset) || this.aggregates.has(column.asset)) return found;
    const { family, role } = CATEGORIES[found.category];
    return (family || role === 'content') && found.basis !== 'policy' ? null : found;
  }

  /** The class, where it is a fact about the row's person that narrows down the crowd. */
  traitOf(column: Column): TraitClass | null {
    return this.peopleTables.has(column.asset) ? this.carriedBy(column) : null;
  }

  /** The trait that a column passes on, even where its own table has no person. */
  carriedBy({ id }: Column): TraitClass | null {
    return this.traits[id] ?? null;
  }

  /** Whether the column is a direct identifier of the row's person, or their key. */
  identifies(column: Column): boolean {
    return this.identityOf(column) !== null;
  }

  identityOf({ id }: Column): 'identifier' | 'key' | null {
    const found = this.classes[id];
    const role = found && !found.isOfStaff && roleOf(found);
    return role === 'identifier' || role === 'key' ? role : null;
  }

  isRecordKey(column: Column): boolean {
    return isRecordKey(this.readers.names, column);
  }

  /** Whether the policy says that the column, or what it copies, is not personal. */
  isDeclined({ id }: Column): boolean {
    return this.holders[id] === 'declined';
  }

  /** Whether the column's value starts with a person, rather than in a lookup table or a constant. */
  isRooted({ id }: Column): boolean {
    return this.holders[id] === 'person' || this.holders[id] === 'unclaimed';
  }

  /** The form in which data of this category reaches a column by an edge, or null if it does not. */
  formAfter(edge: Edge, to: Column, category: Category): Form | null {
    const isTotalled =
      this.aggregates.has(to.asset) && CATEGORIES[category].family !== undefined && !this.classes[to.id];
    return isTotalled || this.isDeclined(to) ? null : this.passages.formAfter(edge, to, category);
  }

  /** The person's own columns by which this one was fetched from a lookup table, as a city is by a postcode. */
  readonly lookupKeysOf = (column: Column): readonly Column[] => this.lookupKeys.get(column) ?? [];

  /** The columns that spell out what this one says in code, as a diagnosis's name does. */
  decodingsOf(key: Column): Column[] {
    if (!this.isSecret(key)) return [];
    return this.catalog
      .edgesOutOf(key)
      .flatMap(({ to }) => (isColumn(to) ? [] : to.columns))
      .filter((column) => this.lookupKeysOf(column).includes(key));
  }

  /** The columns that name or reach a person without any further table. */
  directIdentifiersOf(asset: Asset): Column[] {
    return asset.columns.filter((column) => this.identityOf(column) === 'identifier');
  }

  /** The column that says whose row it is, if any. */
  readonly personKeyOf = memoize((asset: Asset): Column | null => {
    const keys = asset.columns.filter((column) => this.identityOf(column) === 'key');
    const identifier = (prefix: Category): Column | undefined =>
      this.directIdentifiersOf(asset).find(({ id }) => this.classes[id]?.category.startsWith(prefix));
    return (
      subjectKeyAmong(keys) ?? identifier('user.government_id') ?? identifier('user.contact.email') ?? null
    );
  });

  private readonly circumstances = once((): Circumstances => {
    const { names } = this.readers;
    return {
      tablesRead: names.tablesRead,
      withPerson: new Set(
        this.order.filter((asset) => asset.columns.length > 0 && names.tableOf(asset).hasPerson),
      ),
      corrections: this.claims.corrections,
      turns: new Map(this.order.map((asset, turn) => [asset, turn])),
    };
  });

  /** Returns a function that sets all that `read` would for a table, if that is known from before. */
  private createCarrier(earlier: EarlierClassification): (asset: Asset) => boolean {
    const { delta, classification: was } = earlier;
    const tables = tablesStillClassed(earlier, this.circumstances());
    const carry = createClassCarrier(delta);
    return (asset) => {
      const former = tables.has(asset) && delta.formerOf(asset);
      if (!former) return false;
      if (was.peopleTables.has(former)) this.peopleTables.add(asset);
      if (was.aggregates.has(former)) this.aggregates.add(asset);
      for (const column of asset.columns) {
        const formerColumn = delta.formerColumnOf(column) as Column;
        const found = was.classes[formerColumn.id];
        const keys = was.lookupKeys.get(formerColumn);
        this.holders[column.id] = was.holders[formerColumn.id] ?? null;
        if (found) this.set(column, carry(found));
        if (keys)
          this.lookupKeys.set(
            column,
            keys.map((key) => delta.presentColumnOf(key) as Column),
          );
      }
      return true;
    };
  }

  private read(asset: Asset): void {
    if (asset.columns.length === 0) return;
    const constants = constantsOf(this.catalog, asset);
    const starts = asset.columns.filter((column) => !constants?.has(column) && this.readColumn(column));
    for (const { id } of constants ?? []) this.holders[id] = 'nobody';
    const classed = asset.columns.filter((column) => this.carriedBy(column));
    if (classed.length > 0 && isAggregate(this.catalog, asset, this)) {
      this.aggregates.add(asset);
      // What identifies people can only have got here in a list of them, and is theirs still.
      for (const column of asset.columns) if (!this.listsPeople(column)) this.end(column);
      return;
    }

    const hasIdentity = asset.columns.some((column) => this.identifies(column));
    const listing = hasIdentity ? null : this.listingOf(asset);
    const isListing = listing === 'lookup' || listing === 'things';
    const traits = classed.filter((column) => this.isTrait(column, isListing));
    const isTelling = ({ id }: Column): boolean => !isEvent(this.classes[id]?.category ?? 'user.behavior');
    const isOfPeople =
      hasIdentity ||
      new Set(traits.map((column) => this.carriedBy(column)?.family)).size > Number(isListing) ||
      (!isListing && this.readers.names.tableOf(asset).hasPerson && starts.some(isTelling));
    if (isOfPeople) this.peopleTables.add(asset);
    for (const column of isListing && !isOfPeople ? asset.columns : starts) {
      // An identifier of somebody else, or a label, stands whatever the table lists.
      if (this.isDeclined(column) || (!isOfPeople && this.classOf(column))) continue;
      const holder = isOfPeople ? 'person' : this.holderIn(listing, column);
      if (holder === 'nobody') this.end(column);
      else this.holders[column.id] = holder;
    }
  }

  /** Returns whether the column's value starts in this table. */
  private readColumn(column: Column): boolean {
    const edges = this.catalog.edgesInto(column);
    const holder = this.holderThrough(edges);
    const claim = this.claims.read(column);
    const isCopied = (): boolean => edges.every((edge) => isCopy(this.catalog, edge));
    const isDecided = typeof claim === 'object' && (claim?.basis === 'policy' || claim?.label);
    if (claim === 'declined' || (holder === 'declined' && !isDecided && isCopied()))
      return this.end(column, 'declined');
    if (!isDecided && this.decode(column, edges)) return false;
    const own = claim === 'foreign' || (claim && !this.isBelieved(claim, column, holder)) ? null : claim;
    const arrivals = edges.flatMap((edge) => this.arrivalBy(edge, column) ?? []);
    const found = inheritClass(
      own,
      claim === 'foreign' ? arrivals.filter(({ found }) => !CATEGORIES[found.category].family) : arrivals,
    );
    if (!found && (claim || holder === 'nobody' || holder === 'declined'))
      return this.end(column, claim && claim !== 'foreign' && holder === 'listed' ? holder : 'nobody');

    const isCutOff = holder === 'nobody' || holder === 'declined';
    this.holders[column.id] = isCutOff ? null : holder;
    const isOfAnother = found && !found.isOfStaff && (claim === 'foreign' || this.isStaffIn(column, found));
    this.set(column, isOfAnother ? { ...found, isOfStaff: true } : found);
    if (found && holder === 'listed') this.adoptLookedUp(column, edges);
    return holder === null || isCutOff;
  }

  /** A provider is the subject of their own table, and staff on a patient's claim. */
  private isStaffIn(column: Column, { witness }: ColumnClass): boolean {
    const { nameOf, names } = this.readers;
    if (nameOf(column)?.isOfStaff) return true;
    const { kind } = names.tableOf(column.asset);
    return Boolean(kind && nameOf(witness)?.namesStaff && kind !== names.tableOf(witness.asset).kind);
  }

  /** What is looked up by a person's diagnosis or ethnic code tells of it, whatever the column is called. */
  private decode(column: Column, edges: readonly Edge[]): boolean {
    if (!this.catalog.sqlFacts.has(column.asset)) return false;
    const keysOf = ({ from }: Edge): Column[] => this.lookupsOf(column.asset).get(from.asset) ?? [];
    if (edges.some((edge) => keysOf(edge).length === 0)) return false;
    const keys = unique(edges.flatMap(keysOf));
    const found = keys[0] && this.classes[keys[0].id];
    const isTelling =
      found &&
      edges.some(
        (edge) => describesItsRow(edge.from) && this.passages.formAfter(edge, column, found.category),
      );
    if (!isTelling) return false;
    this.set(column, found);
    this.holders[column.id] = 'person';
    this.lookupKeys.set(column, keys);
    return true;
  }

  private readonly lookupsOf = memoize((asset: Asset) =>
    lookupsBy(
      this.catalog,
      asset,
      (column) => this.isSecret(column),
      (table) => !this.peopleTables.has(table) && !this.aggregates.has(table),
    ),
  );

  private isSecret(column: Column): boolean {
    const found = this.traitOf(column);
    return found !== null && isSpecial(found.category);
  }

  /** A name is only believed if where the value comes from allows it. */
  private isBelieved(
    { category, basis, label }: ColumnClass,
    column: Column,
    holder: Holder | null,
  ): boolean {
    const { family } = CATEGORIES[category];
    if (basis === 'policy' || (label && !family)) return true;
    const edges = this.catalog.edgesInto(column);
    // A warehouse's phone stays the warehouse's, but a birth date may well be picked from a calendar.
    const isPlainly =
      category === 'user.demographic.date_of_birth' &&
      !edges.some(({ from }) => this.aggregates.has(from.asset));
    if ((holder === 'nobody' && !isPlainly) || (holder === 'listed' && !family && !isPlainly)) return false;
    // A person's total is still an amount of theirs, but a mean age or a count of emails is nobody's.
    if (!(family && isWeak(family)) && !isSpecial(category) && isStatistic(this.catalog, column))
      return false;
    // `length(last_name)` is no name, whatever it is called.
    const isUndone = (edge: Edge): boolean =>
      edge.kind === 'transform' &&
      this.classes[edge.from.id]?.category === category &&
      !this.arrivalBy(edge, column);
    if (!family && edges.length > 0 && edges.every(isUndone) && category !== 'user.unique_id') return false;
    // An order item's `condition` does not become health by being copied to where patients are.
    const isPlainNamesake = ({ from }: Edge): boolean =>
      from.name.toLowerCase() === column.name.toLowerCase() && this.isRooted(from) && !this.classes[from.id];
    return family !== 'health' || label !== null || !edges.some(isPlainNamesake);
  }

  private listsPeople(column: Column): boolean {
    const isListed = (edge: Edge): boolean => {
      const category = this.arrivalBy(edge, column)?.found.category;
      const isSecret = category !== undefined && isSpecial(category) && collects(edge);
      return isSecret || (category !== undefined && this.identityOf(edge.from) === 'identifier');
    };
    return (
      this.classes[column.id] !== null &&
      (!this.carriedBy(column) || this.catalog.edgesInto(column).some(isListed))
    );
  }

  private arrivalBy(edge: Edge, column: Column): Arrival | undefined {
    const found = this.classes[edge.from.id];
    const form = found && this.passages.formAfter(edge, column, found.category);
    if (!found || !form) return undefined;
    const isChanged = form !== 'plain' && form !== found.form && found.form !== 'hashed';
    return { found: isChanged ? { ...found, form } : found, isCopy: isCopy(this.catalog, edge) };
  }

  private adoptLookedUp(column: Column, edges: readonly Edge[]): void {
    const family = this.carriedBy(column)?.family;
    if (family === undefined) return;
    const [key] = keysJoinedTo(this.catalog, column.asset, edges).filter(
      (other) => this.isRooted(other) && this.carriedBy(other)?.family === family,
    );
    if (!key) return;
    this.lookupKeys.set(column, [key]);
    this.holders[column.id] = this.holders[key.id] ?? null;
  }

  /** The most personal of the sources. One that closes a cycle has not been read yet, and has no say. */
  private holderThrough(edges: readonly Edge[]): Holder | null {
    let best: Holder | null = null;
    for (const { from } of edges) {
      const holder = this.holders[from.id];
      if (holder && (!best || HOLDERS.indexOf(holder) > HOLDERS.indexOf(best))) best = holder;
    }
    return best;
  }

  /** Whether the column alone shows that its table is about people. A warehouse has a city, but no gender. */
  private isTrait(column: Column, isListing: boolean): boolean {
    const found = this.carriedBy(column);
    const holder = this.holders[column.id];
    if (!found || isEvent(found.category) || holder === 'listed') return false;
    return holder === 'person' || (!isListing && isHuman(found.category));
  }

  private holderIn(listing: Listing | null, column: Column): Holder {
    if (listing === 'lookup') return 'listed';
    if (listing === 'things') return 'nobody';
    const category = this.carriedBy(column)?.category;
    return listing === 'unknown' && category !== undefined && isEvent(category) ? 'nobody' : 'unclaimed';
  }

  private set({ id }: Column, found: ColumnClass | null): void {
    this.classes[id] = found;
    this.traits[id] = found && this.asTrait(found);
  }

  /** Copies share their source's class, and so its trait. */
  private readonly asTrait = memoize((found: ColumnClass): TraitClass | null => {
    const { category, form, basis, witness, label, isOfStaff } = found;
    const { family } = CATEGORIES[category];
    return family && !isOfStaff
      ? { category, form, basis, witness, label, family, isCoarse: form === 'coarse' }
      : null;
  });

  private end(column: Column, holder: Holder = 'nobody'): false {
    this.set(column, null);
    this.holders[column.id] = holder;
    return false;
  }
}

export const createClassifier = oncePerCatalog(
  (catalog, policy, last?: EarlierClassification) => new Classifier(catalog, policy, last),
);

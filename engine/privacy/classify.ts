import { isPresent, memoize, memoizeWeakly, NONE, unique } from '@/engine/base/collections';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { upstreamFirst } from '@/engine/catalog/graph/upstream-first';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';
import { CATEGORIES, type Category, type Form, isEvent, isSpecial, isWeak } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { collects, isAggregate, isGroupedByPerson, isStatistic } from './aggregates';
import { ClaimReader } from './claims';
import { ClassStore, HOLDERS, type Holder } from './class-store';
import { type ColumnClass, roleOf, type TraitClass } from './column-class';
import { type Arrival, inheritClass } from './inherit';
import { isRecordKey, subjectKeyAmong } from './keys';
import { createListingReader, type Listing } from './listings';
import { describesItsRow, lookupsBy } from './lookups';
import { isHuman } from './names/table-reader';
import { type Effects, Passages } from './passage';
import { oncePerCatalog, type Readers, readersOf } from './readers';
import { constantsOf, keysJoinedTo } from './sql-clues';

/** What is known from the catalog's last state, and need not be worked out again. */
export interface Recall {
  /** Writes down all that reading the table would, or returns false. */
  table(asset: Asset, store: ClassStore): boolean;
  effects(column: Column): Effects | undefined;
}

export const readingOrderOf = memoizeWeakly((catalog: Catalog): readonly Asset[] => upstreamFirst(catalog));

/** Gives every column its class, and every table its person. It reads each table once, sources first. */
export class Classifier {
  readonly store: ClassStore;
  readonly passages: Passages;
  private readonly readers: Readers;
  private readonly claims: ClaimReader;
  private readonly listingOf: (asset: Asset) => Listing;

  constructor(
    private readonly catalog: Catalog,
    policy: Policy,
    recall?: Recall,
  ) {
    this.store = new ClassStore(catalog);
    this.readers = readersOf(catalog, policy);
    this.claims = new ClaimReader(catalog, this.readers, policy.pii);
    this.passages = new Passages(
      catalog,
      (column) =>
        isGroupedByPerson(catalog, column.asset, this) ||
        catalog
          .edgesInto(column)
          .some(({ from, expression }) => this.identifies(from) && /partition by/i.test(expression ?? '')),
      recall?.effects,
    );
    this.listingOf = createListingReader(this.readers.names, policy.privacy);
    for (const asset of readingOrderOf(catalog)) if (!recall?.table(asset, this.store)) this.read(asset);
  }

  /** The datasets whose rows are about people, each after those that it reads. */
  get peopleTables(): ReadonlySet<Asset> {
    return this.store.peopleTables;
  }

  /** What personal data a column holds. A trait is nobody's until its table is about people. */
  classOf(column: Column): ColumnClass | null {
    const found = this.store.classes[column.id] ?? null;
    if (!found || this.peopleTables.has(column.asset) || this.store.aggregates.has(column.asset))
      return found;
    const { family, role } = CATEGORIES[found.category];
    return (family || role === 'content') && found.basis !== 'policy' ? null : found;
  }

  /** The class, where it is a fact about the row's person that narrows down the crowd. */
  traitOf(column: Column): TraitClass | null {
    return this.peopleTables.has(column.asset) ? this.carriedBy(column) : null;
  }

  /** The trait that a column passes on, even where its own table has no person. */
  carriedBy({ id }: Column): TraitClass | null {
    return this.store.traits[id] ?? null;
  }

  /** Whether the column is a direct identifier of the row's person, or their key. */
  identifies(column: Column): boolean {
    return this.identityOf(column) !== null;
  }

  identityOf({ id }: Column): 'identifier' | 'key' | null {
    const found = this.store.classes[id];
    const role = found && !found.isOfStaff && roleOf(found);
    return role === 'identifier' || role === 'key' ? role : null;
  }

  isRecordKey(column: Column): boolean {
    return isRecordKey(this.readers.names, column);
  }

  /** Whether the policy says that the column, or what it copies, is not personal. */
  isDeclined({ id }: Column): boolean {
    return this.store.holders[id] === 'declined';
  }

  /** Whether the column's value starts with a person, rather than in a lookup table or a constant. */
  isRooted({ id }: Column): boolean {
    return this.store.holders[id] === 'person' || this.store.holders[id] === 'unclaimed';
  }

  /** The form in which data of this category reaches a column by an edge, or null if it does not. */
  formAfter(edge: Edge, to: Column, category: Category): Form | null {
    const isTotalled =
      this.store.aggregates.has(to.asset) &&
      CATEGORIES[category].family !== undefined &&
      !this.store.classes[to.id];
    return isTotalled || this.isDeclined(to) ? null : this.passages.formAfter(edge, to, category);
  }

  /** The person's own columns by which this one was fetched from a lookup table, as a city is by a postcode. */
  readonly lookupKeysOf = (column: Column): readonly Column[] => this.store.lookupKeys.get(column) ?? NONE;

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
      this.directIdentifiersOf(asset).find(({ id }) => this.store.classes[id]?.category.startsWith(prefix));
    return (
      subjectKeyAmong(keys) ?? identifier('user.government_id') ?? identifier('user.contact.email') ?? null
    );
  });

  private read(asset: Asset): void {
    if (asset.columns.length === 0) return;
    const constants = constantsOf(this.catalog, asset);
    const starts = asset.columns.filter((column) => !constants?.has(column) && this.readColumn(column));
    for (const { id } of constants ?? []) this.store.holders[id] = 'nobody';
    const classed = asset.columns.filter((column) => this.carriedBy(column));
    if (classed.length > 0 && isAggregate(this.catalog, asset, this)) {
      this.store.aggregates.add(asset);
      // What identifies people can only have got here in a list of them, and is theirs still.
      for (const column of asset.columns) if (!this.listsPeople(column)) this.end(column);
      return;
    }

    const hasIdentity = asset.columns.some((column) => this.identifies(column));
    const listing = hasIdentity ? null : this.listingOf(asset);
    const isListing = listing === 'lookup' || listing === 'things';
    const traits = classed.filter((column) => this.isTrait(column, isListing));
    const isTelling = ({ id }: Column): boolean =>
      !isEvent(this.store.classes[id]?.category ?? 'user.behavior');
    const isOfPeople =
      hasIdentity ||
      new Set(traits.map((column) => this.carriedBy(column)?.family)).size > Number(isListing) ||
      (!isListing && this.readers.names.tableOf(asset).hasPerson && starts.some(isTelling));
    if (isOfPeople) this.store.peopleTables.add(asset);
    for (const column of isListing && !isOfPeople ? asset.columns : starts) {
      // An identifier of somebody else, or a label, stands whatever the table lists.
      if (this.isDeclined(column) || (!isOfPeople && this.classOf(column))) continue;
      const holder = isOfPeople ? 'person' : this.holderIn(listing, column);
      if (holder === 'nobody') this.end(column);
      else this.store.holders[column.id] = holder;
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
    const arrivals = edges.map((edge) => this.arrivalBy(edge, column)).filter(isPresent);
    const found = inheritClass(
      own,
      claim === 'foreign' ? arrivals.filter(({ found }) => !CATEGORIES[found.category].family) : arrivals,
    );
    if (!found && (claim || holder === 'nobody' || holder === 'declined'))
      return this.end(column, claim && claim !== 'foreign' && holder === 'listed' ? holder : 'nobody');

    const isCutOff = holder === 'nobody' || holder === 'declined';
    this.store.holders[column.id] = isCutOff ? null : holder;
    const isOfAnother = found && !found.isOfStaff && (claim === 'foreign' || this.isStaffIn(column, found));
    this.store.set(column, isOfAnother ? { ...found, isOfStaff: true } : found);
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
    const found = keys[0] && this.store.classes[keys[0].id];
    const isTelling =
      found &&
      edges.some(
        (edge) => describesItsRow(edge.from) && this.passages.formAfter(edge, column, found.category),
      );
    if (!isTelling) return false;
    this.store.set(column, found);
    this.store.holders[column.id] = 'person';
    this.store.lookupKeys.set(column, keys);
    return true;
  }

  private readonly lookupsOf = memoize((asset: Asset) =>
    lookupsBy(
      this.catalog,
      asset,
      (column) => this.isSecret(column),
      (table) => !this.peopleTables.has(table) && !this.store.aggregates.has(table),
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
      !edges.some(({ from }) => this.store.aggregates.has(from.asset));
    if ((holder === 'nobody' && !isPlainly) || (holder === 'listed' && !family && !isPlainly)) return false;
    // A person's total is still an amount of theirs, but a mean age or a count of emails is nobody's.
    if (!(family && isWeak(family)) && !isSpecial(category) && isStatistic(this.catalog, column))
      return false;
    // `length(last_name)` is no name, whatever it is called.
    const isUndone = (edge: Edge): boolean =>
      edge.kind === 'transform' &&
      this.store.classes[edge.from.id]?.category === category &&
      !this.arrivalBy(edge, column);
    if (!family && edges.length > 0 && edges.every(isUndone) && category !== 'user.unique_id') return false;
    // An order item's `condition` does not become health by being copied to where patients are.
    const isPlainNamesake = ({ from }: Edge): boolean =>
      from.name.toLowerCase() === column.name.toLowerCase() &&
      this.isRooted(from) &&
      !this.store.classes[from.id];
    return family !== 'health' || label !== null || !edges.some(isPlainNamesake);
  }

  private listsPeople(column: Column): boolean {
    const isListed = (edge: Edge): boolean => {
      const category = this.arrivalBy(edge, column)?.found.category;
      const isSecret = category !== undefined && isSpecial(category) && collects(edge);
      return isSecret || (category !== undefined && this.identityOf(edge.from) === 'identifier');
    };
    return (
      this.store.classes[column.id] !== null &&
      (!this.carriedBy(column) || this.catalog.edgesInto(column).some(isListed))
    );
  }

  private arrivalBy(edge: Edge, column: Column): Arrival | undefined {
    const found = this.store.classes[edge.from.id];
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
    this.store.lookupKeys.set(column, [key]);
    this.store.holders[column.id] = this.store.holders[key.id] ?? null;
  }

  /** The most personal of the sources. One that closes a cycle has not been read yet, and has no say. */
  private holderThrough(edges: readonly Edge[]): Holder | null {
    let best: Holder | null = null;
    for (const { from } of edges) {
      const holder = this.store.holders[from.id];
      if (holder && (!best || HOLDERS.indexOf(holder) > HOLDERS.indexOf(best))) best = holder;
    }
    return best;
  }

  /** Whether the column alone shows that its table is about people. A warehouse has a city, but no gender. */
  private isTrait(column: Column, isListing: boolean): boolean {
    const found = this.carriedBy(column);
    const holder = this.store.holders[column.id];
    if (!found || isEvent(found.category) || holder === 'listed') return false;
    return holder === 'person' || (!isListing && isHuman(found.category));
  }

  private holderIn(listing: Listing | null, column: Column): Holder {
    if (listing === 'lookup') return 'listed';
    if (listing === 'things') return 'nobody';
    const category = this.carriedBy(column)?.category;
    return listing === 'unknown' && category !== undefined && isEvent(category) ? 'nobody' : 'unclaimed';
  }

  private end(column: Column, holder: Holder = 'nobody'): false {
    this.store.set(column, null);
    this.store.holders[column.id] = holder;
    return false;
  }
}

export const createClassifier = oncePerCatalog(
  (catalog, policy, recall?: Recall) => new Classifier(catalog, policy, recall),
);

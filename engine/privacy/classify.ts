import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';
import { isCopy } from '@/engine/graph/is-copy';
import { upstreamFirst } from '@/engine/graph/upstream-first';
import type { Policy } from '@/engine/policy/policy';
import { isAggregate, isStatistic } from './aggregates';
import { isWeak } from './family-phrases';
import { type ColumnClass, FamilyReader } from './family-reader';
import { type Identity, IdentityReader, subjectKeyAmong } from './identity-reader';
import { inheritClass, inheritIdentity } from './inherit';
import { oncePerCatalog, readersOf } from './readers';
import { constantsOf, keysJoinedTo } from './sql-clues';
import { createListingReader, type Listing } from './table-reader';

/**
 * Whose fact a column holds, from the least personal. `listed` comes from a lookup table, and `unclaimed`
 * from one that does not say what it is about. Both become personal where they are joined to a person.
 */
const HOLDERS = ['nobody', 'listed', 'unclaimed', 'person'] as const;
type Holder = (typeof HOLDERS)[number];

/** Gives every column its family, and every table its person. It reads each table once, sources first. */
export class Classifier {
  /** The datasets whose rows are about people, each after those that it reads. */
  readonly peopleTables = new Set<Asset>();
  private readonly classes: (ColumnClass | null)[];
  private readonly identities: (Identity | null)[];
  private readonly holders: (Holder | null)[];
  private readonly lookupKeys = new Map<Column, Column>();
  private readonly families: FamilyReader;
  private readonly identityReader: IdentityReader;
  private readonly listingOf: (asset: Asset) => Listing;

  constructor(
    private readonly catalog: Catalog,
    policy: Policy,
  ) {
    const readers = readersOf(catalog, policy);
    this.families = new FamilyReader(readers);
    this.identityReader = new IdentityReader(readers);
    this.listingOf = createListingReader(readers.names, this.families, policy.privacy);
    this.classes = catalog.columns.map(() => null);
    this.identities = catalog.columns.map(() => null);
    this.holders = catalog.columns.map(() => null);
    for (const asset of upstreamFirst(catalog)) this.read(asset);
  }

  classOf(column: Column): ColumnClass | null {
    return this.peopleTables.has(column.asset) ? this.carriedBy(column) : null;
  }

  /** The class that a column passes on, even where its own table has no person. */
  carriedBy({ id }: Column): ColumnClass | null {
    return this.classes[id] ?? null;
  }

  identityOf({ id }: Column): Identity | null {
    return this.identities[id] ?? null;
  }

  /** Whether the column is a direct identifier or a person's key. */
  identifies(column: Column): boolean {
    return this.identityOf(column) !== null;
  }

  /** Whether the column's value starts with a person, rather than in a lookup table or a constant. */
  isRooted({ id }: Column): boolean {
    return this.holders[id] === 'person' || this.holders[id] === 'unclaimed';
  }

  /** The person's own column by which this one was fetched from a lookup table, as a city is by a postcode. */
  lookupKeyOf(column: Column): Column | undefined {
    return this.lookupKeys.get(column);
  }

  /** The columns that name or reach a person without any further table. */
  directIdentifiersOf(asset: Asset): Column[] {
    return asset.columns.filter((column) => (this.identityOf(column)?.kind ?? 'person-key') !== 'person-key');
  }

  /** The column that says whose row it is, if any. */
  personKeyOf(asset: Asset): Column | null {
    const ofKind = (kind: Identity['kind']): Column[] =>
      asset.columns.filter((column) => this.identityOf(column)?.kind === kind);
    return subjectKeyAmong(ofKind('person-key')) ?? ofKind('government-id')[0] ?? ofKind('email')[0] ?? null;
  }

  private read(asset: Asset): void {
    if (asset.columns.length === 0) return;
    const constants = constantsOf(this.catalog, asset);
    const starts = asset.columns.filter((column) => !constants?.has(column) && this.readColumn(column));
    for (const { id } of constants ?? []) this.holders[id] = 'nobody';
    const classed = asset.columns.filter((column) => this.carriedBy(column));
    const hasIdentity = asset.columns.some((column) => this.identifies(column));
    if (classed.length > 0 && isAggregate(this.catalog, asset, this)) {
      for (const column of asset.columns) this.end(column);
      return;
    }

    const listing = hasIdentity ? null : this.listingOf(asset);
    const isListing = listing === 'lookup' || listing === 'things';
    const traits = classed.filter((column) => this.isTrait(column, isListing));
    const isOfPeople =
      hasIdentity || new Set(traits.map((column) => this.carriedBy(column)?.family)).size > Number(isListing);
    if (isOfPeople) this.peopleTables.add(asset);
    for (const column of isListing && !isOfPeople ? asset.columns : starts) {
      const holder = isOfPeople ? 'person' : this.holderIn(listing, column);
      if (holder === 'nobody') this.end(column);
      else this.holders[column.id] = holder;
    }
  }

  /** Returns whether the column's value starts in this table. */
  private readColumn(column: Column): boolean {
    const edges = this.catalog.edgesInto(column);
    const holder = this.holderThrough(edges);
    const own = this.families.read(column);
    const identity = holder === 'listed' ? null : this.identityReader.read(column);
    // A person's total is still an amount of theirs, but a mean age or a count of emails is nobody's.
    const isTelling = identity || (own && own !== 'foreign' && !isWeak(own.family));
    const isSummedAway = isTelling && isStatistic(this.catalog, column);
    if (holder === 'nobody' || own === 'foreign' || identity === 'foreign' || isSummedAway) {
      this.end(column);
      return false;
    }
    this.holders[column.id] = holder;
    if (own || identity || edges.some(({ from }) => this.carriedBy(from) || this.identifies(from))) {
      const copied = edges.filter((edge) => isCopy(this.catalog, edge)).map(({ from }) => from);
      this.classes[column.id] = inheritClass({ column, own, edges, copied, known: this });
      this.identities[column.id] = inheritIdentity(identity, edges, copied, this);
      if (holder === 'listed') this.adoptLookedUp(column, edges);
    }
    return holder === null;
  }

  private adoptLookedUp(column: Column, edges: readonly Edge[]): void {
    const family = this.carriedBy(column)?.family;
    if (family === undefined) return;
    const [key] = keysJoinedTo(this.catalog, column.asset, edges).filter(
      (other) => this.isRooted(other) && this.carriedBy(other)?.family === family,
    );
    if (!key) return;
    this.lookupKeys.set(column, key);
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
    const family = this.carriedBy(column)?.family;
    const holder = this.holders[column.id];
    if (family === undefined || isWeak(family) || holder === 'listed') return false;
    return holder === 'person' || (!isListing && this.families.isHuman(column));
  }

  private holderIn(listing: Listing | null, column: Column): Holder {
    if (listing === 'lookup') return 'listed';
    if (listing === 'things') return 'nobody';
    const family = this.carriedBy(column)?.family;
    return listing === 'unknown' && family !== undefined && isWeak(family) ? 'nobody' : 'unclaimed';
  }

  private end({ id }: Column): void {
    this.classes[id] = null;
    this.identities[id] = null;
    this.holders[id] = 'nobody';
  }
}

export const createClassifier = oncePerCatalog((catalog, policy) => new Classifier(catalog, policy));

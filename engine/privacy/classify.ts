import { inBuildOrder } from '@/engine/catalog/build-order';
import type { Asset, Catalog, Column, Edge } from '@/engine/catalog/types';
import { isCopy } from '@/engine/graph/is-copy';
import type { Policy } from '@/engine/policy/policy';
import { singular, wordsOf } from '@/engine/util/words';
import { isAggregate, isStatistic } from './aggregates';
import { type ColumnClass, FamilyReader, isWeak } from './family-reader';
import { type Identity, IdentityReader } from './identity-reader';
import { inheritClass, inheritIdentity } from './inherit';
import { oncePerCatalog, readersOf } from './readers';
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
  private readonly families: FamilyReader;
  private readonly identityReader: IdentityReader;
  private readonly listingOf: (asset: Asset) => Listing;

  constructor(
    private readonly catalog: Catalog,
    policy: Policy,
  ) {
    const readers = readersOf(catalog, policy);
    this.families = new FamilyReader(readers.names);
    this.identityReader = new IdentityReader(readers);
    this.listingOf = createListingReader(readers.names, this.families, policy.privacy);
    this.classes = catalog.columns.map(() => null);
    this.identities = catalog.columns.map(() => null);
    this.holders = catalog.columns.map(() => null);
    const sourcesOf = (asset: Asset): Asset[] => catalog.sourcesOf(asset).map(({ from }) => from);
    for (const asset of inBuildOrder(catalog.assets, (built) => built, sourcesOf)) this.read(asset);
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

  /** The columns that name or reach a person without any further table. */
  directIdentifiersOf(asset: Asset): Column[] {
    return asset.columns.filter((column) => (this.identityOf(column)?.kind ?? 'person-key') !== 'person-key');
  }

  /** The column that says whose row it is, if any. */
  personKeyOf(asset: Asset): Column | null {
    const ofKind = (kind: Identity['kind']): Column[] =>
      asset.columns.filter((column) => this.identityOf(column)?.kind === kind);
    const keys = ofKind('person-key');
    const subjects = wordsOf(asset.name).map(singular);
    const isOwn = ({ name }: Column): boolean =>
      wordsOf(name).every((word, at, { length }) => at === length - 1 || subjects.includes(word));
    return keys.find(isOwn) ?? keys[0] ?? ofKind('government-id')[0] ?? ofKind('email')[0] ?? null;
  }

  private read(asset: Asset): void {
    if (asset.columns.length === 0) return;
    const constants = this.constantsOf(asset);
    const starts = asset.columns.filter((column) => !constants?.has(column) && this.readColumn(column));
    for (const { id } of constants ?? []) this.holders[id] = 'nobody';
    const classed = asset.columns.filter((column) => this.carriedBy(column));
    const known = {
      identifies: (column: Column) => this.identifies(column),
      hasClass: (column: Column) => this.carriedBy(column) !== null,
    };
    const hasIdentity = asset.columns.some(known.identifies);
    if (classed.length > 0 && isAggregate(this.catalog, asset, known)) {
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
    const edges = this.catalog.edgesInto(column).filter(({ from }) => this.holders[from.id] !== null);
    const holder = edges.length === 0 ? null : this.holderThrough(edges);
    const own = this.families.read(column);
    const identity = holder === 'listed' ? null : this.identityReader.read(column);
    // A person's total is still an amount of theirs, but a mean age or a count of emails is nobody's.
    const cannotBeSummed = identity !== null || (own !== null && own !== 'foreign' && !isWeak(own.family));
    if (holder === 'nobody' || own === 'foreign' || (cannotBeSummed && isStatistic(this.catalog, column))) {
      this.end(column);
      return false;
    }
    const copied = edges.filter((edge) => isCopy(this.catalog, edge)).map(({ from }) => from);
    this.holders[column.id] = holder;
    this.classes[column.id] = inheritClass({ column, own, edges, copied, known: this });
    this.identities[column.id] = inheritIdentity(identity, edges, copied, this);
    return holder === null;
  }

  private holderThrough(edges: readonly Edge[]): Holder {
    let best = 0;
    for (const { from } of edges) best = Math.max(best, HOLDERS.indexOf(this.holders[from.id] ?? 'nobody'));
    return HOLDERS[best] ?? 'nobody';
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

  /** The outputs that the table's SQL makes from no column at all. */
  private constantsOf(asset: Asset): Set<Column> | undefined {
    const outputs = this.catalog.sqlFacts.get(asset)?.flatMap((facts) => facts.outputs);
    const isWhole = (): boolean => !this.catalog.unparsed.some((spot) => spot.asset === asset);
    if (!outputs || this.catalog.sourcesOf(asset).length === 0) return undefined;
    const constants = outputs
      .map(({ column }) => column)
      .filter((column) => this.catalog.edgesInto(column).length === 0);
    return constants.length > 0 && isWhole() ? new Set(constants) : undefined;
  }

  private end({ id }: Column): void {
    this.classes[id] = null;
    this.identities[id] = null;
    this.holders[id] = 'nobody';
  }
}

export const createClassifier = oncePerCatalog((catalog, policy) => new Classifier(catalog, policy));

import { isPresent, memoize, once, unique, uniqueBy } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import { assetsNearCycles } from '@/engine/catalog/graph/cycles';
import { createOriginFolder, Origins } from '@/engine/catalog/graph/origins';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { type Family, isWeak } from '@/engine/policy/categories';
import type { Exceptions } from '@/engine/policy/exceptions';
import type { Policy } from '@/engine/policy/policy';
import { type Classifier, createClassifier } from './classify';
import type { TraitClass } from './column-class';

/** A column that holds one family of fact about its row's person. */
export interface Fact extends TraitClass {
  column: Column;
}

interface Arrival extends Fact {
  /** A bit for every dataset that the value may have started in. */
  roots: bigint;
  /** The tables that hand it to this one. */
  carriers: readonly Asset[];
  /** Equal for those of a table's arrivals that can stand for each other, as the 25 diagnosis codes of a claim can. */
  signature: string;
}

type Pair = [Arrival, Arrival];

export interface Convergence {
  asset: Asset;
  /** What meets, strongest first. One of each kind leads, so that the start of a long proof shows them all. */
  facts: Fact[];
  /** One side of every new pair is an amount or a date. */
  isWeak: boolean;
  /** Whether some of its columns would still meet without the others. */
  holdsAmong(columns: readonly Column[]): boolean;
}

/** Finds the tables in which facts from different root datasets come together. */
export class Convergences {
  readonly classifier: Classifier;
  readonly origins = new Origins((column) => this.sourcesOf(column));
  private readonly ignored: ReadonlySet<Family>;
  private readonly nearCycles = once(() => assetsNearCycles(this.catalog));

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly exceptions: Exceptions,
  ) {
    this.classifier = createClassifier(catalog, policy);
    this.ignored = new Set(policy.privacy.ignoredFamilies);
  }

  /** The table's classed columns, less those that the policy leaves out or that only copy one of them. */
  readonly factsOf = memoize((asset: Asset): Fact[] => {
    const facts: Fact[] = [];
    for (const column of asset.columns) {
      const found = this.classifier.traitOf(column);
      if (found && !column.isOnlyInAlias && !this.ignored.has(found.family) && !this.isExcepted(column))
        facts.push({ column, ...found });
    }
    return facts;
  });

  /** What first meets in this table, if anything does. */
  in(asset: Asset): Convergence | null {
    const arrivals = this.arrivalsIn(asset);
    const pairs = pairsOf(arrivals);
    const isOld = ([a, b]: Pair): boolean => a.carriers.some((carrier) => b.carriers.includes(carrier));
    const old = new Set(pairs.filter(isOld).map(kindOf));
    const fresh = pairs.filter((pair) => !old.has(kindOf(pair)));
    const isStrong = fresh.some(isStrongPair);
    // One more date beside what has met already is the same finding.
    if (!isStrong && (fresh.length === 0 || old.size > 0)) return null;

    const paired = new Set(fresh.flat().map(signatureOf));
    const facts = arrivals.filter(
      (one) => !isWeak(one.family) || (!isStrong && paired.has(signatureOf(one))),
    );
    if (familiesOf(facts).length < this.policy.privacy.minFamilies) return null;
    const byColumn = new Map(facts.map((fact) => [fact.column, fact]));
    const ranked = facts.toSorted((a, b) => weightOf(b) - weightOf(a));
    return {
      asset,
      facts: unique([
        ...uniqueBy(ranked, ({ family }) => family),
        ...uniqueBy(ranked, signatureOf),
        ...ranked,
      ]),
      isWeak: !isStrong,
      holdsAmong: (columns) => someMeet(columns.map((column) => byColumn.get(column)).filter(isPresent)),
    };
  }

  /** Whether more than amounts and dates have met here, or in a table that this one copies. */
  hasConverged(asset: Asset): boolean {
    return pairsOf(this.arrivalsIn(asset)).some(isStrongPair);
  }

  private arrivalsIn(asset: Asset): Arrival[] {
    const facts = this.factsOf(asset);
    const families = familiesOf(facts);
    if (families.length < 2 || families.every(isWeak)) return [];
    const rootSets: bigint[] = [];
    return facts.flatMap((fact) => {
      const sources = this.sourcesOf(fact.column);
      if (sources.length === 0 || !this.classifier.isRooted(fact.column)) return [];
      const roots = this.rootsBehind(fact.column);
      if (!rootSets.includes(roots)) rootSets.push(roots);
      const carriers = this.carriersOf(fact.column, sources);
      const signature = [fact.family, fact.isCoarse, rootSets.indexOf(roots), idsOf(carriers)].join();
      return roots > 0n ? { roots, carriers, signature, ...fact } : [];
    });
  }

  /** A table that merges new rows with its own earlier ones is still where they meet. */
  private carriersOf(column: Column, sources: readonly Column[]): Asset[] {
    const isEcho = (source: Column): boolean =>
      source.asset === column.asset ||
      (sources.length > 1 &&
        this.nearCycles().has(column.asset) &&
        walk([source], (step) => this.sourcesOf(step)).has(column));
    return sources
      .filter(
        (source) => this.classifier.traitOf(source) && source.asset.presence === 'live' && !isEcho(source),
      )
      .map(({ asset }) => asset);
  }

  /** An age is made from a birth date and a visit's date, and comes from the first. */
  private readonly sourcesOf = memoize((column: Column): readonly Column[] => {
    const { classifier } = this;
    const keys = classifier.lookupKeysOf(column);
    if (keys.length > 0) return keys;
    const sources = this.catalog
      .edgesInto(column)
      .map(({ from }) => from)
      .filter((source) => classifier.isRooted(source));
    if (sources.length < 2) return sources;
    const family = classifier.carriedBy(column)?.family;
    const alike = sources.filter((source) => classifier.carriedBy(source)?.family === family);
    return alike.length > 0 ? alike : sources;
  });

  /** Where column lineage ends and table lineage goes on, any table that could have held the column may be its root. */
  private readonly rootsOf = memoize((origin: Column): bigint => {
    const holdsIt = ({ columns }: Asset): boolean =>
      columns.some(({ name }) => squash(name) === squash(origin.name));
    const trail = walk([origin.asset], (asset) => {
      const sources = this.catalog.sourcesOf(asset);
      return sources.some(holdsIt) ? sources.filter(holdsIt) : sources;
    });
    return uniteBits([...trail.keys()].filter(({ kind }) => kind === 'dataset').map(this.bitOf));
  });

  private readonly bits = new Map<Asset, bigint>();
  private readonly bitOf = memoize((_: Asset): bigint => 1n << BigInt(this.bits.size), this.bits);
  private readonly rootsBehind = createOriginFolder(this.sourcesOf, this.rootsOf, uniteBits);

  private isExcepted(column: Column): boolean {
    const { exceptions } = this;
    if (exceptions.suppressing.length === 0) return false;
    const trail = walk([column], (step) => (exceptions.suppresses(step) ? [] : this.sourcesOf(step)));
    return !this.origins.of(column).some((origin) => trail.has(origin) && !exceptions.suppresses(origin));
  }
}

/** How far a fact narrows the crowd. */
export function weightOf({ family, isCoarse }: TraitClass): number {
  if (isWeak(family)) return 0;
  return isCoarse ? 1 : 2;
}

export function familiesOf(facts: readonly TraitClass[]): Family[] {
  return unique(facts.map(({ family }) => family));
}

/** A union has the same roots behind each of its columns, so nothing meets in it. */
function meet(a: Arrival, b: Arrival): boolean {
  return a.family !== b.family && weightOf(a) + weightOf(b) > 0 && (a.roots & b.roots) === 0n;
}

/** Copies share their source's number, which in a large catalog is long. */
function uniteBits(sets: readonly bigint[]): bigint {
  return sets.reduce((all, bits) => (all === bits ? all : all | bits), sets[0] ?? 0n);
}

function someMeet(arrivals: readonly Arrival[]): boolean {
  const distinct = arrivals.length > 2 ? uniqueBy(arrivals, signatureOf) : arrivals;
  return distinct.some((a) => distinct.some((b) => meet(a, b)));
}

function pairsOf(arrivals: readonly Arrival[]): Pair[] {
  const distinct = uniqueBy(arrivals, signatureOf);
  return distinct.flatMap((a, at) =>
    distinct
      .slice(at + 1)
      .filter((b) => meet(a, b))
      .map((b): Pair => [a, b]),
  );
}

function signatureOf({ signature }: Arrival): string {
  return signature;
}

function idsOf(assets: readonly Asset[]): number[] {
  return assets.map(({ id }) => id);
}

function kindOf(pair: Pair): string {
  return pair
    .map((one) => `${one.family} ${weightOf(one)}`)
    .sort()
    .join();
}

function isStrongPair(pair: Pair): boolean {
  return pair.every(({ family }) => !isWeak(family));
}

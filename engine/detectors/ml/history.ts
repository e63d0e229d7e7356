import { memoize, unique } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { ColumnLookup } from '@/engine/catalog/column-lookup';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { counterpartIn } from '@/engine/change/counterpart';
import { createCanonicalizer } from '@/engine/sql/canonical';
import { compareDerivations, type Verdict } from './compare-derivations';
import { type Origin, originsIn } from './definition';
import { Deriver, deriverOf } from './derivation';
import { normalizersOf } from './normalizers';
import { keyOf, type Side, sideOf } from './side';

export type Redefinition = Extract<Verdict, { kind: 'different' }> & { sides: [before: Side, after: Side] };

/** Compares the columns of a catalog with what they were in its baseline. */
export class History {
  readonly formerOf: (column: Column) => Column | undefined;
  private readonly presentOf: (column: Column) => Column | undefined;
  private readonly before: Deriver;
  private readonly after: Deriver;

  constructor(
    private readonly catalog: Catalog,
    readonly baseline: Catalog,
  ) {
    this.formerOf = createCounterpartFinder(baseline);
    this.presentOf = createCounterpartFinder(catalog);
    // Lineage that only one of them has was ingested or lost, and changed nothing. Both stop where either does.
    const stopsAt = (other: Catalog, counterpartOf: History['formerOf']) => (column: Column) => {
      const counterpart = counterpartOf(column);
      return counterpart !== undefined && typeof originsIn(other)(counterpart) === 'string';
    };
    this.before = new Deriver(baseline, stopsAt(catalog, this.presentOf));
    this.after = new Deriver(catalog, stopsAt(baseline, this.formerOf));
  }

  /** Whether the column's own step differs at all. That is cheap to tell, and nothing changes without it. */
  readonly isRewritten = memoize((column: Column): boolean => {
    const former = this.formerOf(column);
    if (!former) return true;
    const [before, after] = [this.before.originOf(former), this.after.originOf(column)];
    // The same SQL may resolve otherwise once its sources' schemas are known.
    const [was, is] = [before, after].map((origin) => (typeof origin === 'string' ? undefined : origin.sql));
    return (was === undefined || was !== is) && textOf(before) !== textOf(after);
  });

  /** How the whole of a column's derivation has changed, so that moving logic between tables changes nothing. */
  readonly redefinitionOf = memoize((column: Column): Redefinition | 'same' | 'unknown' => {
    const former = this.formerOf(column);
    if (!former) return 'unknown';
    if (typeof this.after.originOf(column) === 'string') return 'same';
    if (!this.after.stepsOf(column).some(this.isRewritten)) return 'same';
    const sides: Redefinition['sides'] = [sideOf(this.before, former), sideOf(this.after, column)];
    // A source that was dropped or renamed is schema drift.
    if (sides[0].leaves.some((leaf) => !this.presentOf(leaf))) return 'unknown';
    const verdict = compareDerivations(...sides);
    return verdict.kind === 'different' ? { ...verdict, sides } : verdict.kind;
  });

  /** False only where the column is known to be computed as it was, from its roots on. */
  mayBeRedefined(column: Column): boolean {
    return this.redefinitionOf(column) !== 'same' || this.isUntold(column);
  }

  /** Whether a change to how the column is computed could go unseen. */
  readonly isUntold = memoize((column: Column): boolean => {
    const deriver = deriverOf(this.catalog);
    const isUnknown = (step: Column): boolean => deriver.originOf(step) === 'unknown';
    return this.redefinitionOf(column) === 'unknown' || deriver.stepsOf(column).some(isUnknown);
  });
}

function textOf(origin: Origin): string {
  if (typeof origin === 'string') return '';
  const canonical = createCanonicalizer((read) => {
    const column = origin.columnOf(read);
    return column ? keyOf(column) : read.name;
  });
  const { term, conditions, keys, reshapes } = origin;
  return JSON.stringify([canonical(term), conditions.map(canonical), keys?.map(canonical), reshapes]);
}

export function createCounterpartFinder(other: Catalog): (column: Column) => Column | undefined {
  const lookupOf = memoize((asset: Asset) => new ColumnLookup(counterpartIn(other, asset)?.columns));
  return ({ asset, name }) => lookupOf(asset).find(name);
}

/** Equal while a column is computed alike, for a finding to remember when its baseline is gone. */
export function fingerprintOf(catalog: Catalog, column: Column): string {
  const side = sideOf(deriverOf(catalog), column);
  const [formOf] = normalizersOf(side, side);
  const sorted = (terms: Side['keys']): string[] => unique(terms.map(formOf)).sort();
  const tables = unique(side.leaves.map(({ asset }) => asset.urn)).sort();
  const joins = side.joins.map((pair) => pair.map(({ name }) => name.toLowerCase()).sort()).sort();
  return digestOf(
    JSON.stringify([formOf(side.term), sorted(side.filters), sorted(side.keys), tables, joins]),
  ).slice(0, 16);
}

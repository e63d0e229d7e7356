import { memoize } from '@/engine/base/collections';
import { isSameJson } from '@/engine/base/same-json';
import { type CatalogDelta, tablesNamedBy } from '@/engine/catalog/catalog-delta';
import type { Asset, Column } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import type { Correction } from './claims';
import type { ColumnClass } from './column-class';
import type { ReadTables } from './names/name-reader';
import type { Effects } from './passage';

/**
 * Whose fact a column holds, from the least personal. `listed` comes from a lookup table, and `unclaimed`
 * from one that does not say what it is about. Both become personal where they are joined to a person.
 * `declined` is nobody's because a person said so, and so are its copies, whatever they are called.
 */
export const HOLDERS = ['declined', 'nobody', 'listed', 'unclaimed', 'person'] as const;
export type Holder = (typeof HOLDERS)[number];

/** Whatever a table's classes depend on, beside the policy, the table itself and its upstream. */
export interface Circumstances {
  tablesRead: ReadTables;
  /** The tables with a person by their names, or by a key that leads to one anywhere in the catalog. */
  withPerson: ReadonlySet<Asset>;
  corrections: ReadonlyMap<Column, Correction>;
  /** When each table is read. */
  turns: ReadonlyMap<Asset, number>;
}

/** What a classifier has worked out, as data alone. The arrays are by column id. */
export interface Classification {
  policy: Policy;
  circumstances: Circumstances;
  peopleTables: ReadonlySet<Asset>;
  aggregates: ReadonlySet<Asset>;
  classes: readonly (ColumnClass | null)[];
  holders: readonly (Holder | null)[];
  lookupKeys: ReadonlyMap<Column, readonly Column[]>;
  effects: ReadonlyMap<Column, Effects>;
}

/** The classification of `delta.before`. */
export interface EarlierClassification {
  delta: CatalogDelta;
  classification: Classification;
}

/** The tables that would be classed just as they were. */
export function tablesStillClassed(
  { delta, classification }: EarlierClassification,
  now: Circumstances,
): Set<Asset> {
  const then = classification.circumstances;
  if (!isSameJson(now.tablesRead.organisations, then.tablesRead.organisations)) return new Set();
  const hasCorrections = now.corrections.size + then.corrections.size > 0;
  const isReadSooner = ({ turns }: Circumstances, table: Asset, than: Asset): boolean =>
    (turns.get(table) ?? 0) < (turns.get(than) ?? 0);

  return delta.outOfReach((asset, former) => {
    const isCorrected = (column: Column, at: number): boolean =>
      !isSameJson(now.corrections.get(column), then.corrections.get(former.columns[at] as Column));
    // Only an edge makes sure that a table is read before the one that joins it.
    const hasChangedTurns = (table: Asset): boolean =>
      isReadSooner(now, table, asset) !== isReadSooner(then, delta.formerOf(table) as Asset, former);
    return (
      now.withPerson.has(asset) !== then.withPerson.has(former) ||
      (hasCorrections && asset.columns.some(isCorrected)) ||
      tablesNamedBy(delta.after, asset).some(hasChangedTurns)
    );
  });
}

/** Restates an earlier class in the present catalog. Copies that shared one still do. */
export function createClassCarrier(delta: CatalogDelta): (found: ColumnClass) => ColumnClass {
  return memoize((found: ColumnClass): ColumnClass => {
    const witness = delta.presentColumnOf(found.witness) as Column;
    const label = found.label && witness.labels[found.witness.labels.indexOf(found.label)];
    return { ...found, witness, label: label ?? null };
  });
}

/** They follow from a table's own SQL, whatever has changed further up. */
export function recallEffects(
  { delta, classification }: EarlierClassification,
  column: Column,
): Effects | undefined {
  if (!delta.isUnchanged(column.asset)) return undefined;
  const effects = classification.effects.get(delta.formerColumnOf(column) as Column);
  if (!effects) return effects;
  return new Map(
    Array.from(effects, ([source, effect]) => [delta.presentColumnOf(source) as Column, effect]),
  );
}

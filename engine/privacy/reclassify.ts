import { memoize } from '@/engine/base/collections';
import { isSameJson } from '@/engine/base/same-json';
import { type CatalogDelta, tablesNamedBy } from '@/engine/catalog/catalog-delta';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { type Correction, correctionsIn } from './claims';
import type { ClassStore } from './class-store';
import { createClassifier, type Recall, readingOrderOf } from './classify';
import type { ColumnClass } from './column-class';
import type { ReadTables } from './names/name-reader';
import type { Effects } from './passage';
import { readersOf } from './readers';

/** Whatever a table's classes depend on, beside the policy, the table itself and its upstream. */
interface Circumstances {
  tablesRead: ReadTables;
  /** The tables with a person by their names, or by a key that leads to one anywhere in the catalog. */
  withPerson: ReadonlySet<Asset>;
  corrections: ReadonlyMap<Column, Correction>;
  /** When each table is read. */
  turns: ReadonlyMap<Asset, number>;
}

/** What a classifier has worked out, as data alone. */
export interface Classification {
  policy: Policy;
  circumstances: Circumstances;
  store: ClassStore;
  effects: ReadonlyMap<Column, Effects>;
  /** The assets that no change reached, whose classes were carried over. */
  carried: ReadonlySet<Asset>;
}

/** The classification of `delta.before`. */
interface Earlier {
  delta: CatalogDelta;
  classification: Classification;
}

/**
 * Classifies a catalog, and reads only the tables that a change since `last` can reach.
 * Whoever then asks for the catalog's classifier is given this one.
 */
export function reclassify(catalog: Catalog, policy: Policy, last?: Earlier): Classification {
  const earlier = last && isSameJson(last.classification.policy, policy) ? last : undefined;
  const { names } = readersOf(catalog, policy, earlier?.classification.circumstances.tablesRead);
  const order = readingOrderOf(catalog);
  const circumstances: Circumstances = {
    tablesRead: names.tablesRead,
    withPerson: new Set(order.filter((asset) => asset.columns.length > 0 && names.tableOf(asset).hasPerson)),
    corrections: correctionsIn(catalog, policy.pii),
    turns: new Map(order.map((asset, turn) => [asset, turn])),
  };
  const carried = earlier ? tablesStillClassed(earlier, circumstances) : new Set<Asset>();
  const { store, passages } = createClassifier(catalog, policy, earlier && recallFrom(earlier, carried));
  return { policy, circumstances, store, effects: passages.effects, carried };
}

function tablesStillClassed({ delta, classification }: Earlier, now: Circumstances): Set<Asset> {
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

function recallFrom({ delta, classification }: Earlier, carried: ReadonlySet<Asset>): Recall {
  const was = classification.store;
  const presentOf = (column: Column): Column => delta.presentColumnOf(column) as Column;
  // Copies that shared one class still do.
  const restate = memoize((found: ColumnClass): ColumnClass => {
    const witness = presentOf(found.witness);
    const label = found.label && witness.labels[found.witness.labels.indexOf(found.label)];
    return { ...found, witness, label: label ?? null };
  });

  return {
    table(asset, store) {
      const former = carried.has(asset) && delta.formerOf(asset);
      if (!former) return false;
      if (was.peopleTables.has(former)) store.peopleTables.add(asset);
      if (was.aggregates.has(former)) store.aggregates.add(asset);
      for (const formerColumn of former.columns) {
        const column = presentOf(formerColumn);
        const found = was.classes[formerColumn.id];
        const keys = was.lookupKeys.get(formerColumn);
        store.holders[column.id] = was.holders[formerColumn.id] ?? null;
        if (found) store.set(column, presentOf(found.witness) === found.witness ? found : restate(found));
        if (keys) store.lookupKeys.set(column, keys.map(presentOf));
      }
      return true;
    },
    // They follow from a table's own SQL, whatever has changed further up.
    effects(column) {
      if (!delta.isUnchanged(column.asset)) return undefined;
      const effects = classification.effects.get(delta.formerColumnOf(column) as Column);
      return effects && new Map(Array.from(effects, ([source, effect]) => [presentOf(source), effect]));
    },
  };
}

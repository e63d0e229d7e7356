import { memoizeWeakly } from '@/engine/base/collections';
import { IdMap } from '@/engine/catalog/by-id';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { CATEGORIES } from '@/engine/policy/categories';
import type { ColumnClass, TraitClass } from './column-class';

/**
 * Whose fact a column holds, from the least personal. `listed` comes from a lookup table, and `unclaimed`
 * from one that does not say what it is about. Both become personal where they are joined to a person.
 * `declined` is nobody's because a person said so, and so are its copies, whatever they are called.
 */
export const HOLDERS = ['declined', 'nobody', 'listed', 'unclaimed', 'person'] as const;
export type Holder = (typeof HOLDERS)[number];

/** All that a classifier writes down. The arrays are by column id. */
export class ClassStore {
  readonly peopleTables = new Set<Asset>();
  readonly aggregates = new Set<Asset>();
  readonly classes: (ColumnClass | null)[];
  readonly traits: (TraitClass | null)[];
  readonly holders: (Holder | null)[];
  readonly lookupKeys: IdMap<Column, readonly Column[]>;

  constructor({ columns }: Catalog) {
    this.classes = columns.map(() => null);
    this.traits = columns.map(() => null);
    this.holders = columns.map(() => null);
    this.lookupKeys = new IdMap(columns);
  }

  set({ id }: Column, found: ColumnClass | null): void {
    this.classes[id] = found;
    this.traits[id] = found && asTrait(found);
  }
}

/** Copies share their source's class, and so its trait. */
const asTrait = memoizeWeakly((found: ColumnClass): TraitClass | null => {
  const { category, form, basis, witness, label, isOfStaff } = found;
  const { family } = CATEGORIES[category];
  return family && !isOfStaff
    ? { category, form, basis, witness, label, family, isCoarse: form === 'coarse' }
    : null;
});

import { groupBy } from '@/engine/base/collections';
import type { Asset, Catalog } from '@/engine/catalog/types';

const DECLARES_COPY = /\b(?:copy|replica|clone|mirror|backup|snapshot) of (?:the )?[`"']?([\w.-]*\w)/gi;

/** Splits tables into families. Lineage or a description explains why those within one look alike. */
export function familiesOf(tables: readonly Asset[], catalog: Catalog): Asset[][] {
  const families = new Families(tables);
  const neighbours = [(asset: Asset) => catalog.sourcesOf(asset), (asset: Asset) => catalog.readersOf(asset)];
  // All the tables walk at once, and two are kin where their walks meet. So each asset is visited once.
  for (const next of neighbours) {
    const reachedFrom = new Map(tables.map((table) => [table, table]));
    for (const [asset, table] of reachedFrom) {
      if (families.count === 1) break;
      for (const neighbour of next(asset)) {
        const other = reachedFrom.get(neighbour);
        if (other) families.join(table, other);
        else reachedFrom.set(neighbour, table);
      }
    }
  }

  const byName = groupBy(tables, ({ name }) => name.toLowerCase());
  for (const table of families.count > 1 ? tables : []) {
    for (const [, reference = ''] of table.descriptions.join('\n').toLowerCase().matchAll(DECLARES_COPY)) {
      const original = byName
        .get(reference.split('.').at(-1) ?? '')
        ?.find(
          (other) => other !== table && `.${other.qualifiedName.toLowerCase()}`.endsWith(`.${reference}`),
        );
      if (original) families.join(table, original);
    }
  }
  return [...groupBy(tables, (table) => families.headOf(table)).values()];
}

/** Disjoint sets. */
class Families {
  count: number;
  private readonly parents = new Map<Asset, Asset>();

  constructor(tables: readonly Asset[]) {
    this.count = tables.length;
  }

  headOf(table: Asset): Asset {
    let head = table;
    for (let parent = this.parents.get(head); parent; parent = this.parents.get(head)) {
      const grandparent = this.parents.get(parent) ?? parent;
      this.parents.set(head, grandparent);
      head = grandparent;
    }
    return head;
  }

  join(a: Asset, b: Asset): void {
    const [first, second] = [this.headOf(a), this.headOf(b)];
    if (first === second) return;
    this.parents.set(first, second);
    this.count--;
  }
}

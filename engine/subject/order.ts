import { append, compareText, groupBy } from '@/engine/base/collections';
import { inBuildOrder } from '@/engine/catalog/build-order';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset } from '@/engine/catalog/types';
import { bridgesOf } from './conditions';
import type { SubjectContext } from './context';
import type { Condition } from './matches';

/** A table goes before those that it is reached through. Where it can, it also goes before those that it refers to. */
export function inDeletionOrder(
  { catalog, naming, derivations }: SubjectContext,
  conditions: readonly Condition[],
): Condition[] {
  const [earlier, later] = [new Map<Asset, Asset[]>(), new Map<Asset, Asset[]>()];
  const put = (first: Asset, second: Asset): void => {
    append(earlier, second, first);
    append(later, first, second);
  };
  for (const condition of conditions)
    for (const bridge of bridgesOf(condition)) put(condition.table.asset, bridge);

  const tables = new Set(conditions.map(({ table }) => table.asset));
  const prefer = (children: Iterable<Asset>, parent: Asset): void => {
    const following = walk([parent], (step) => later.get(step) ?? []);
    for (const child of children) if (tables.has(child) && !following.has(child)) put(child, parent);
  };
  for (const [parent, keys] of groupBy(catalog.foreignKeys, ([, { asset }]) => asset))
    if (tables.has(parent))
      prefer(
        keys.map(([{ asset }]) => asset),
        parent,
      );
  // Many foreign keys are not in the catalog, and most of those point to the table of people.
  const people = [...tables].filter(
    (asset) =>
      naming.listsPeople(asset) &&
      asset.columns.some((column) => derivations.isRoot(column) && naming.isOwnKey(column)),
  );
  for (const parent of people)
    prefer(
      [...tables].filter((asset) => !people.includes(asset)),
      parent,
    );

  const ordered = inBuildOrder(
    conditions.toSorted((a, b) => compareText(a.table.name, b.table.name)),
    ({ table }) => table.asset,
    ({ table }) => earlier.get(table.asset) ?? [],
  );
  // A database goes before those that are loaded from it, which could otherwise get the rows back.
  const startOf = (own: readonly Condition[]): number =>
    own.reduce(
      (least, { table }) => Math.min(least, derivations.order.get(table.asset) ?? 0),
      Number.POSITIVE_INFINITY,
    );
  return [...groupBy(ordered, ({ table }) => table.database).values()]
    .sort((a, b) => startOf(a) - startOf(b))
    .flat();
}

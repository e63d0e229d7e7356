import { append, unique } from '@/engine/base/collections';
import { mention } from '@/engine/catalog/asset-summary';
import type { Asset, Column } from '@/engine/catalog/types';
import type { SubjectContext } from './context';
import type { Key } from './key';
import type { Condition, Pair } from './matches';
import type { Route } from './routes';
import { columnNameOf, type SqlTable, sqlTableOf } from './sql-table';
import { isWritableIn, reconcile } from './steps';
import { acceptsDelete, storageOf } from './storage';

/** A table whose rows point to those of another, as `orders.address_id` does. `value` is its column. */
export interface Referrer extends Pair {
  table: SqlTable;
  /** Which of its rows are the person's own. Null if none is known to be. */
  theirs: Condition | null;
}

/** For each table whose rows other people may use too, how to tell that they do, or why a statement cannot. */
export type Sharing = ReadonlyMap<Asset, readonly Referrer[] | string>;

/** An address or a card has their key, since they entered it, and somebody else's row may point to it all the same. */
export function findSharing(
  context: SubjectContext,
  routes: readonly Route[],
  conditionOf: (asset: Asset) => Condition | string,
): Sharing {
  const { catalog, derivations, naming, classifier, mirrorsOf } = context;
  const [guards, obstacles] = [new Map<Asset, Referrer[]>(), new Map<Asset, string>()];
  const isOwned = (asset: Asset): boolean => routes.some(({ verdicts }) => verdicts.get(asset)?.owner);

  /** As an order's lines are, which go with it. */
  const isPartOf = (whole: Asset, asset: Asset): boolean =>
    asset !== whole &&
    routes.some(({ key, verdicts }) => key.origin.asset === whole && verdicts.get(asset)?.owner);

  /** For an address or a card a name will do, since a referrer only narrows a DELETE. */
  function referrersTo({ key }: Route): Column[] {
    const { subject, head } = naming.tableOf(key.origin.asset);
    const isAddress = subject === 'addresses' && naming.isOwnKey(key.origin);
    const namesakes = ((isAddress && context.rootsByTarget.get(head)) || []).filter(
      (column) => isOwned(column.asset) && !naming.isOwnKey(column),
    );
    return unique([...key.roots.keys(), ...namesakes]).filter((column) => {
      const { asset } = column;
      if (column === key.origin || asset.presence === 'removed') return false;
      if (naming.listsPeople(asset)) return true;
      if (isPartOf(key.origin.asset, asset)) return false;
      // An order is not shared, but a foreign key may cascade from it to somebody else's payment.
      if (subject === 'records' || head === 'item')
        return isOwned(asset) && key.roots.get(column)?.link?.kind === 'foreign-key';
      return isOwned(asset) || classifier.personKeyOf(asset) !== null;
    });
  }

  function referrerFor(
    key: Key,
    own: Column,
    { database, dialect }: SqlTable,
    root: Column,
  ): Referrer | null {
    for (const value of derivations.holdersOf(root)) {
      const table = sqlTableOf(value.asset);
      if (typeof table === 'string' || table.database !== database) continue;
      if (!mirrorsOf(root.asset).includes(value.asset)) continue;
      const [name, valueName] = [columnNameOf(own, dialect), columnNameOf(value, dialect)];
      const steps = reconcile(key.stepsOf(own), key.stepsOf(value));
      if (!name || !valueName || !steps || !isWritableIn(dialect, steps.flat())) continue;
      const theirs = isOwned(value.asset) ? conditionOf(value.asset) : '';
      return {
        table,
        theirs: typeof theirs === 'string' ? null : theirs,
        column: { column: own, name, steps: steps[0] },
        value: { column: value, name: valueName, steps: steps[1] },
      };
    }
    return null;
  }

  for (const route of routes) {
    const { key, surrogate } = route;
    const home = key.origin.asset;
    if (key.level !== 'record' || surrogate || naming.listsPeople(home)) continue;
    const roots = referrersTo(route);
    for (const own of roots.length > 0 ? derivations.holdersOf(key.origin) : []) {
      const { asset } = own;
      const isSameRows = mirrorsOf(home).includes(asset) || naming.isOwnKey(own);
      const table = sqlTableOf(asset);
      if (!isSameRows || typeof table === 'string' || !acceptsDelete(storageOf(catalog, asset))) continue;
      for (const root of roots) {
        const referrer = referrerFor(key, own, table, root);
        if (referrer) append(guards, asset, referrer);
        else
          obstacles.set(
            asset,
            `Other people's rows of ${mention(root.asset)} may point to the same ones by ${root.name}, and no table in ${table.database} shows whether they do.`,
          );
      }
    }
  }
  return new Map<Asset, readonly Referrer[] | string>([...guards, ...obstacles]);
}

export function referrersOf(sharing: Sharing, asset: Asset): readonly Referrer[] {
  const found = sharing.get(asset);
  return typeof found === 'object' ? found : [];
}

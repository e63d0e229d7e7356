import { groupBy, unique, uniqueBy } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { squash } from '@/engine/base/words';
import type { Asset } from '@/engine/catalog/types';
import type { Gap } from '@/engine/findings/detector';
import { addedBy, type Side } from '@/engine/privacy/join-pairs';
import type { SharedKeys } from '@/engine/privacy/shared-keys';
import { listFamilies } from '@/engine/privacy/wording';

/** Two columns called `customer_id` may well be one key, but a name is no proof. */
export function unlinkedKeysGap(alone: readonly Side[], sides: readonly Side[], keys: SharedKeys): Gap {
  const nameOf = ({ key }: Side): string => squash(key.name);
  const kindOf = (side: Side): string => listFamilies(side.facts);
  const namesakes = new Map(
    [...groupBy(sides, nameOf)].map(([name, own]) => [
      name,
      [...groupBy(own, kindOf).values()].flatMap((alike) =>
        uniqueBy(alike, ({ root }) => keys.circleOf(root)).slice(0, 2),
      ),
    ]),
  );
  const mayPair = (side: Side, other: Side): boolean =>
    keys.circleOf(side.root) !== keys.circleOf(other.root) &&
    addedBy(side, other).length > 0 &&
    addedBy(other, side).length > 0;
  const assets: Asset[] = unique(
    alone
      .filter(
        (side) => nameOf(side) !== 'id' && namesakes.get(nameOf(side))?.some((other) => mayPair(side, other)),
      )
      .map(({ asset }) => asset),
  );
  return {
    reason: `${count(assets.length, 'table has', 'tables have')} a person's key by the same name as another's, and no lineage, JOIN or declared key says that they match.`,
    assets,
    skipped: false,
  };
}

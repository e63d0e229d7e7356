import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { type Drift, isGone } from './find-drifts';

/** A drift, then those that it explains: the fields of a struct, and its readers that changed with it. */
export type DriftFamily = [root: Drift, ...followers: Drift[]];

const keyOf = (asset: Asset | undefined, name: string | null): string =>
  `${asset?.id} ${name?.toLowerCase()}`;

export function groupByRootCause(drifts: readonly Drift[], catalog: Catalog): DriftFamily[] {
  const byPlace = new Map(drifts.map((drift) => [keyOf(drift.asset, drift.former.name), drift]));
  const followers = new Map(
    drifts.map((drift): [Drift, Drift[]] => [
      drift,
      drift.former.readers
        .flatMap(({ asset, column }) => byPlace.get(keyOf(catalog.byUrn.get(asset), column)) ?? [])
        .filter((reader) => (isGone(drift) ? isGone(reader) : reader.kind === drift.kind)),
    ]),
  );
  for (const drift of drifts.filter(isGone)) {
    const { name } = drift.former;
    const struct =
      name.includes('.') && byPlace.get(keyOf(drift.asset, name.slice(0, name.lastIndexOf('.'))));
    if (struct) followers.get(struct)?.push(drift);
  }

  // Those that follow another come last, and lead a family only in a cycle.
  const following = new Set([...followers.values()].flat());
  const claimed = new Set<Drift>();
  const families: DriftFamily[] = [];
  for (const root of drifts.toSorted((a, b) => Number(following.has(a)) - Number(following.has(b)))) {
    if (claimed.has(root)) continue;
    const [, ...others] = walk([root], (drift) =>
      (followers.get(drift) ?? []).filter((follower) => !claimed.has(follower)),
    ).keys();
    for (const member of [root, ...others]) claimed.add(member);
    families.push([root, ...others]);
  }
  return families;
}

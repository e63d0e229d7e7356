import { append, groupBy } from '@/engine/base/collections';

interface Shape<Item> {
  items: Item[];
  /** Its tokens as ranks, rarest first. */
  ranks: number[];
  /** A bit for each rank, modulo 32. Two shapes differ in at least as many tokens as bits. */
  bits: number;
}

/**
 * Groups items whose sets of tokens have a Jaccard similarity of at least `threshold` with their group's first.
 *
 * Equal sets meet in a hash table. Two similar sets must share one of their few rarest tokens (prefix filtering),
 * so a set is compared only with the leaders that do. A thousand near copies meet one leader each.
 */
export function groupSimilar<Item>(
  items: readonly Item[],
  tokensOf: (item: Item) => ReadonlySet<string>,
  threshold: number,
): Item[][] {
  const frequencies = new Map<string, number>();
  for (const item of items)
    for (const token of tokensOf(item)) frequencies.set(token, (frequencies.get(token) ?? 0) + 1);
  const rankOf = new Map(
    [...frequencies].sort(([, a], [, b]) => a - b).map(([token], rank) => [token, rank]),
  );
  const ranked = items.map((item) => ({
    item,
    ranks: [...tokensOf(item)].map((token) => rankOf.get(token) ?? 0).sort((a, b) => a - b),
  }));
  // The commonest shape leads, and then the narrowest, since copies tend to gain columns.
  const shapes = [...groupBy(ranked, ({ ranks }) => ranks.join()).values()]
    .map((twins): Shape<Item> => {
      const ranks = twins[0]?.ranks ?? [];
      const bits = ranks.reduce((mask, rank) => mask | (1 << (rank % 32)), 0);
      return { items: twins.map(({ item }) => item), ranks, bits };
    })
    .sort((a, b) => b.items.length - a.items.length || a.ranks.length - b.ranks.length);

  const leadersByRank = new Map<number, Shape<Item>[]>();
  const groups = new Map<Shape<Item>, Shape<Item>[]>();
  for (const shape of shapes) {
    const prefix = shape.ranks.slice(0, shape.ranks.length - atLeast(threshold * shape.ranks.length) + 1);
    let leader: Shape<Item> | undefined;
    for (const rank of prefix)
      leader ??= leadersByRank.get(rank)?.find((other) => isSimilar(other, shape, threshold));
    if (!leader) for (const rank of prefix) append(leadersByRank, rank, shape);
    append(groups, leader ?? shape, shape);
  }
  return [...groups.values()]
    .map((group) => group.flatMap((shape) => shape.items))
    .filter(({ length }) => length > 1);
}

/** Rounds up, but not for the error in 0.8 * 15. */
function atLeast(amount: number): number {
  return Math.ceil(amount - 1e-9);
}

/** Merges two sorted lists, and stops as soon as they differ in too much. */
function isSimilar(first: Shape<unknown>, second: Shape<unknown>, threshold: number): boolean {
  const { ranks: a } = first;
  const { ranks: b } = second;
  const needed = atLeast((threshold * (a.length + b.length)) / (1 + threshold));
  let spare = a.length + b.length - 2 * needed;
  for (let differing = first.bits ^ second.bits; differing !== 0; differing &= differing - 1)
    if (--spare < 0) return false;

  let [inA, inB, shared] = [0, 0, 0];
  while (shared < needed && shared + Math.min(a.length - inA, b.length - inB) >= needed) {
    const order = (a[inA] as number) - (b[inB] as number);
    if (order === 0) shared++;
    if (order <= 0) inA++;
    if (order >= 0) inB++;
  }
  return shared >= needed;
}

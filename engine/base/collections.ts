export const NONE: readonly never[] = Object.freeze([]);

/** Far fewer than would fill the stack. */
const MAX_ARGUMENTS = 10_000;

export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function unique<T>(items: Iterable<T>): T[] {
  return Array.isArray(items) && items.length < 2 ? items.slice() : [...new Set(items)];
}

/** The distinct members of each item's list. Where that is done for every asset, `flatMap` is several times slower. */
export function gather<T, Member>(
  items: readonly T[],
  membersOf: (item: T) => Iterable<Member> | null | undefined,
): readonly Member[] {
  const members: Member[] = [];
  for (const item of items) for (const member of membersOf(item) ?? NONE) members.push(member);
  return members.length === 0 ? NONE : unique(members);
}

/** As `flat`, which is many times slower for long lists. */
export function concatAll<T>(lists: readonly (readonly T[])[]): T[] {
  let all: T[] = [];
  for (let at = 0; at < lists.length; at += MAX_ARGUMENTS)
    all = all.concat(...lists.slice(at, at + MAX_ARGUMENTS));
  return all;
}

/** Keeps the first item for each key. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  const firsts = new Map<unknown, T>();
  for (const item of items) {
    const key = keyOf(item);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  return [...firsts.values()];
}

export function isPresent<T>(value: T | null | undefined): value is T {
  return value !== null && value !== undefined;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function memoize<K, V>(
  compute: (key: K) => V,
  known: { get(key: K): V | undefined; set(key: K, value: V): unknown } = new Map(),
): (key: K) => V {
  return (key) => {
    const hit = known.get(key);
    if (hit !== undefined) return hit;
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}

export function once<V>(compute: () => V): () => V {
  const known = memoize((_: null) => compute());
  return () => known(null);
}

/** For a function that outlives its arguments: what it remembers of one goes when that does. */
export function memoizeWeakly<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  return memoize(compute, new WeakMap<K, V>());
}

/** For a long-lived function of text, which cannot be held weakly. It forgets everything once it knows `most`. */
export function memoizeSome<V>(compute: (text: string) => V, most = 1000): (text: string) => V {
  const known = new Map<string, V>();
  return memoize((text: string) => {
    if (known.size >= most) known.clear();
    return compute(text);
  }, known);
}

/** Orders by code unit, so that results do not depend on the machine's locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

export function pick<Value, Key extends keyof Value>(value: Value, keys: readonly Key[]): Pick<Value, Key> {
  return Object.fromEntries(keys.map((key) => [key, value[key]])) as Pick<Value, Key>;
}

import { groupBy, memoize, unique } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import type { Asset } from '@/engine/catalog/types';
import { ownColumnsOf } from '@/engine/change/diff-schema';
import type { Carry } from '@/engine/findings/carry';
import type { Policy } from '@/engine/policy/policy';
import { groupSimilar } from './similar-shapes';
import type { NamedTable } from './table-name';
import { GENERIC_COLUMNS, PLATFORMS_WITHOUT_TABLES } from './vocabulary';

/** How many columns must be other than generic: for tables with a word in common, and for those with none. */
const TELLING_COLUMNS = { related: 3, unrelated: 5 };
/** One shape under this many names is a template, such as a table for each kind of event. */
const TEMPLATE_NAMES = { inOneSchema: 3, anywhere: 8 };
/** Schemas that repeat each other's tables on this scale belong to tenants. */
const TENANTS = { schemas: 4, tables: 3 };

const LOADER_COLUMN = /^_|^dbt_/i;
const NUMBERED_COLUMN = /^(c|f|col|column|field|attr|attribute|stringfield)\d+$/;

interface Shape {
  /** Of its columns: without their spelling, and without those that a loader adds. */
  names: ReadonlySet<string>;
  /** How many of those are not generic. */
  telling: number;
  /** Its columns, less nested ones and a loader's. */
  width: number;
}

function createShapeReader(): (asset: Asset) => Shape {
  const plain = memoize(squash);
  return (asset) => {
    const names = new Set(
      ownColumnsOf(asset).flatMap(({ name }) => (LOADER_COLUMN.test(name) ? [] : plain(name) || [])),
    );
    return {
      names,
      telling: [...names].filter((name) => !GENERIC_COLUMNS.has(name) && !NUMBERED_COLUMN.test(name)).length,
      width: asset.columns.filter(({ name }) => !name.includes('.') && !LOADER_COLUMN.test(name)).length,
    };
  };
}

/** A view, a stream or a dashboard's data source stores nothing twice. */
export function holdsData({ kind, isView, platform, subtype }: Asset): boolean {
  return (
    kind === 'dataset' &&
    !isView &&
    !PLATFORMS_WITHOUT_TABLES.has(platform) &&
    !/stream|schema|topic|view/i.test(subtype ?? '')
  );
}

/** Groups of tables with nearly the same columns, whose names do not say that they hold different rows. */
export function findLookAlikes(
  tables: readonly NamedTable[],
  { similarity, minColumns }: Policy['duplicates'],
  carry: Carry,
): NamedTable[][] {
  const shapeOf = memoize(carry('shape', 'own', createShapeReader()));
  const namesOf = (asset: Asset): ReadonlySet<string> => shapeOf(asset).names;
  const isWideEnough = (asset: Asset): boolean =>
    shapeOf(asset).width >= minColumns &&
    shapeOf(asset).telling >= Math.min(TELLING_COLUMNS.related, minColumns);
  const similarAmong = carry('similar', 'own', (_, peers: NamedTable[]) =>
    groupSimilar(
      peers.filter(({ asset }) => isWideEnough(asset)),
      ({ asset }) => namesOf(asset),
      similarity,
    ),
  );

  const mayBeOneThing = (a: NamedTable[], b: NamedTable[]): boolean => {
    const [first, second] = [a[0], b[0]];
    if (!first || !second) return false;
    const ownWords = (table: NamedTable, other: NamedTable): string[] =>
      table.stem.filter((word) => !other.stem.includes(word));
    const isNamedInOwnColumn = (table: NamedTable, other: NamedTable): boolean =>
      [...namesOf(table.asset)].some(
        (name) =>
          !namesOf(other.asset).has(name) && ownWords(table, other).some((word) => name.includes(word)),
      );
    // `customers` with customer_id and `suppliers` with supplier_id.
    if (isNamedInOwnColumn(first, second) && isNamedInOwnColumn(second, first)) return false;
    const [onlyInFirst, onlyInSecond] = [ownWords(first, second), ownWords(second, first)];
    if (onlyInFirst.length === first.stem.length)
      return shapeOf(first.asset).telling >= TELLING_COLUMNS.unrelated;
    // Whoever put `web_orders` beside `store_orders` knew of both, and meant the difference.
    const homes = new Set(a.map(({ home }) => home));
    return onlyInFirst.length === 0 || onlyInSecond.length === 0 || !b.some(({ home }) => homes.has(home));
  };

  const groups = [...groupBy(tables, ({ variant }) => variant).values()]
    .flatMap((peers) => (peers[0] && peers.length > 1 ? similarAmong(peers[0].asset, peers) : []))
    .flatMap((group) => splitByName(group, mayBeOneThing))
    .filter(({ length }) => length > 1);
  return withoutTenants(groups);
}

function splitByName(
  group: NamedTable[],
  mayBeOneThing: (a: NamedTable[], b: NamedTable[]) => boolean,
): NamedTable[][] {
  const stemOf = ({ stem }: NamedTable): string => stem.join(' ');
  const namesakes = [...groupBy(group, stemOf).values()];
  const isTemplate =
    namesakes.length >= TEMPLATE_NAMES.anywhere ||
    [...groupBy(group, ({ home }) => home).values()].some(
      (neighbours) => unique(neighbours.map(stemOf)).length >= TEMPLATE_NAMES.inOneSchema,
    );
  if (isTemplate) return namesakes;

  const merged: NamedTable[][][] = [];
  for (const tables of namesakes) {
    const fellows = merged.find((others) => others.every((other) => mayBeOneThing(other, tables)));
    if (fellows) fellows.push(tables);
    else merged.push([tables]);
  }
  return merged.map((fellows) => fellows.flat());
}

function withoutTenants(groups: NamedTable[][]): NamedTable[][] {
  const homesOf = memoize((group: NamedTable[]) => unique(group.map(({ home }) => home)));
  const widespread = groups.filter((group) => homesOf(group).length >= TENANTS.schemas);
  const repeats = groupBy(widespread.flatMap(homesOf), (home) => home);
  const ofTenants = new Set(
    widespread.filter((group) =>
      homesOf(group).some((home) => (repeats.get(home)?.length ?? 0) >= TENANTS.tables),
    ),
  );
  return groups.filter((group) => !ofTenants.has(group));
}

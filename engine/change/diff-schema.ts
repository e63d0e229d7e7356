import { groupBy } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import { ColumnLookup } from '@/engine/catalog/column-lookup';
import type { Asset, Column } from '@/engine/catalog/types';
import { dialectOf, speaksSql } from '@/engine/sql/dialects';
import { compareTypes, type TypeChange } from './compare-types';

/** A schema shows only that one name went and another came. The clue is why they are taken for one column. */
export type RenameClue = 'spelling' | 'source' | 'description' | 'position';

export type ColumnChange =
  | { kind: 'added'; after: Column }
  | { kind: 'dropped'; before: Column }
  | { kind: 'renamed'; before: Column; after: Column; clue: RenameClue }
  | { kind: 'retyped'; before: Column; after: Column; change: TypeChange };

export interface DiffOptions {
  grammar: string;
  /** Equal for a column before and after exactly when lineage gives both the same sources. Null with none. */
  sourcesOf?(column: Column, side: 'before' | 'after'): string | null;
}

/** The columns that the table itself has. A dbt node goes on listing a column after its table has dropped it. */
export function ownColumnsOf({ columns }: Asset): Column[] {
  return columns.filter(({ isOnlyInAlias }) => !isOnlyInAlias);
}

/** The grammar of the warehouse that holds an asset, which for a dbt node is its adapter's. */
export function grammarOf({ platform, customProperties }: Asset): string {
  return dialectOf([platform, String(customProperties.manifest_adapter)].find(speaksSql)).grammar;
}

/** What became of each column. A change of order, of letter case or of a type's spelling is none. */
export function diffSchema(
  before: readonly Column[],
  after: readonly Column[],
  options: DiffOptions,
): ColumnChange[] {
  const successors = pairByName(before, after);
  const changes: ColumnChange[] = [];
  for (const [old, fresh] of successors) {
    const change = compareTypes(old, fresh, options.grammar);
    if (change.verdict !== 'same') changes.push({ kind: 'retyped', before: old, after: fresh, change });
  }
  const kept = new Set(successors.values());
  const gone = new Set(before.filter((column) => !successors.has(column) && !isFolded(column, after)));
  const come = new Set(after.filter((column) => !kept.has(column)));

  // The place of a column is how far it lies behind the last one that was kept.
  const places = new Map([
    ...placesIn(before, (column) => successors.get(column)),
    ...placesIn(after, (column) => (kept.has(column) ? column : undefined)),
  ]);
  const clues: [RenameClue, NonNullable<DiffOptions['sourcesOf']>][] = [
    ['spelling', ({ name }) => squash(name)],
    ['source', (column, side) => options.sourcesOf?.(column, side) ?? null],
    ['description', ({ description }) => description],
    ['position', (column) => places.get(column) ?? null],
  ];
  for (const [clue, keyOf] of clues) {
    const arrivals = groupBy(come, (column) => keyOf(column, 'after'));
    for (const [key, [old, rival]] of groupBy(gone, (column) => keyOf(column, 'before'))) {
      const [fresh, other] = arrivals.get(key) ?? [];
      if (!key || !old || !fresh || rival || other) continue;
      if (clue === 'position' && !mayBeOneColumn(old, fresh, options)) continue;
      changes.push({ kind: 'renamed', before: old, after: fresh, clue });
      gone.delete(old);
      come.delete(fresh);
    }
  }
  return [
    ...changes,
    ...[...gone].map((column): ColumnChange => ({ kind: 'dropped', before: column })),
    ...[...come].map((column): ColumnChange => ({ kind: 'added', after: column })),
  ];
}

function pairByName(before: readonly Column[], after: readonly Column[]): Map<Column, Column> {
  const [earlier, later] = [new ColumnLookup(before), new ColumnLookup(after)];
  const pairs = new Map<Column, Column>();
  for (const old of before) {
    const fresh = later.find(old.name);
    // With both `id` and `ID` before, the one that is left does not stand for the other.
    if (fresh && (earlier.findExactly(fresh.name) ?? old) === old) pairs.set(old, fresh);
  }
  return pairs;
}

/** A connector that stops listing the fields of a struct has dropped nothing. */
function isFolded({ name }: Column, after: readonly Column[]): boolean {
  const struct = after.find((column) => column.type === 'nested' && name.startsWith(`${column.name}.`));
  return struct !== undefined && !after.some((column) => column.name.startsWith(`${struct.name}.`));
}

function placesIn(
  columns: readonly Column[],
  keptAs: (column: Column) => Column | undefined,
): [Column, string][] {
  let [anchor, distance] = [-1, 0];
  return columns.flatMap((column): [Column, string][] => {
    const kept = keptAs(column);
    if (!kept) return [[column, `${anchor} ${distance++}`]];
    [anchor, distance] = [kept.id, 0];
    return [];
  });
}

/** A place alone is weak, so neither type nor description may differ. */
function mayBeOneColumn(old: Column, fresh: Column, { grammar }: DiffOptions): boolean {
  return compareTypes(old, fresh, grammar).verdict === 'same' && !(old.description && fresh.description);
}

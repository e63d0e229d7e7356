import { NONE } from '@/engine/base/collections';
import { RECENT, reachesBackTo, type SchemaVersion } from '@/engine/catalog/aspects/schema-history';
import { reduceFieldPath } from '@/engine/catalog/column-lookup';
import { columnTypeOf } from '@/engine/catalog/column-type';
import { placeOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { type ColumnChange, diffSchema, grammarOf, ownColumnsOf } from '@/engine/change/diff-schema';
import { type PreviousColumn, previousColumnOf } from './previous-column';
import { recordedBetween } from './recorded';

export interface History {
  /** The columns that the table's earlier versions lost or changed, and that are worth judging. */
  former: PreviousColumn[];
  /** Its versions show every recent change. */
  isComplete: boolean;
}

/**
 * Stands in for a baseline, from the versions of each schema that DataHub keeps. A table with none is left out.
 * A change that is not recent, or that undid a recent addition, counts only while something names the lost column.
 */
export function readHistories(
  catalog: Catalog,
  now: number,
  isNamed: (table: Asset, column: string) => boolean,
): Map<Asset, History> {
  const histories = new Map<Asset, History>();
  for (const table of catalog.assets) {
    const versions = table.schemaVersions;
    const isComplete = reachesBackTo(versions, now - RECENT);
    if (!isComplete && versions.length < 2) continue;
    const added = new Set<string>();
    const former = new Map<string, PreviousColumn>();
    for (const { change, older, newer } of changesOf(table)) {
      const isRecent = now - (newer.at ?? 0) <= RECENT;
      if (isRecent && (change.kind === 'added' || change.kind === 'renamed'))
        added.add(change.after.name.toLowerCase());
      if (change.kind === 'added' || (change.kind === 'retyped' && !('harm' in change.change))) continue;
      const name = change.before.name.toLowerCase();
      const isNews = isRecent && !added.has(name);
      if (isNews || (change.kind !== 'retyped' && isNamed(table, name)))
        former.set(name, { ...previousColumnOf(change, []), recorded: recordedBetween(older, newer) });
    }
    histories.set(table, { former: [...former.values()], isComplete });
  }
  for (const [table, { former }] of histories)
    for (const column of former) column.readers = namesakesBelow(table, column, histories, catalog);
  return histories;
}

/** The oldest first. */
function changesOf(table: Asset): { change: ColumnChange; older: SchemaVersion; newer: SchemaVersion }[] {
  const versions = table.schemaVersions.toReversed();
  const schemas = versions.map(({ fields }) => (fields ? columnsOf(table, fields) : ownColumnsOf(table)));
  return versions.flatMap((older, at) => {
    const newer = versions[at + 1];
    if (!newer) return [];
    const changes = diffSchema(schemas[at] ?? NONE, schemas[at + 1] ?? NONE, { grammar: grammarOf(table) });
    return changes.map((change) => ({ change, older, newer }));
  });
}

function columnsOf(asset: Asset, fields: NonNullable<SchemaVersion['fields']>): Column[] {
  return fields.map(({ fieldPath, type, nativeDataType, description }, id) => ({
    id,
    asset,
    name: reduceFieldPath(fieldPath),
    path: fieldPath,
    type: columnTypeOf(type),
    nativeType: nativeDataType || null,
    description: description || null,
    isKey: false,
    isOnlyInAlias: false,
    labels: NONE,
  }));
}

/** No earlier lineage is known, so a reader whose column of that name changed too is taken to have followed. */
function namesakesBelow(
  table: Asset,
  { name }: PreviousColumn,
  histories: ReadonlyMap<Asset, History>,
  catalog: Catalog,
): PreviousColumn['readers'] {
  const readers = catalog
    .readersOf(table)
    .flatMap((step) => (step.kind === 'job' ? catalog.readersOf(step) : step));
  return readers.flatMap((reader) =>
    (histories.get(reader)?.former ?? [])
      .filter((column) => reader !== table && column.name.toLowerCase() === name.toLowerCase())
      .map((column) => ({ ...placeOf(reader), column: column.name })),
  );
}

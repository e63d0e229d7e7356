import { hasExpired, needsShard } from '@/engine/catalog/date-shards';
import { upstreamFirst } from '@/engine/catalog/graph/upstream-first';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { TypeChange } from '@/engine/change/compare-types';
import { currentColumnsOf } from '@/engine/change/current-columns';
import { type ColumnChange, diffSchema, grammarOf } from '@/engine/change/diff-schema';
import { isInlined } from '@/engine/change/impact/failing-models';
import { readingsOf } from '@/engine/change/impact/readings';
import type { Pairing } from './builds';
import { findRetypes } from './find-retypes';
import { createLogicReader, isSameLogic, type Logic, type LogicReader, tokensOf } from './logic';
import { findUnreadEdit } from './unread-edits';

export type MissingInput = 'schema' | 'compiled-sql' | 'seed-file' | 'outputs' | 'tables' | 'sound-sql';

/** `table` is the base's own, or for a new table the head's. A null column is the whole table. */
export type Difference = { table: Asset; column: string | null; before?: string; after?: string } & (
  | { kind: 'drop' | 'rename' | 'add' | 'expression' | 'filter' }
  /** With `keepsValues` it only spells the old values as text. */
  | { kind: 'retype'; change: TypeChange; newName?: string; keepsValues?: boolean }
  /** Code changed that cannot be read. Where more is lacking, not even a dropped column would show. */
  | { kind: 'unreadable'; lacking: MissingInput | null }
  /** An export's table has a schema in the base and none in the head. */
  | { kind: 'lost-schema' }
);

/** Every difference between the two builds, upstream first. Formatting, comments and moved files make none. */
export function findChanges(pairing: Pairing): Difference[] {
  const { base, head } = pairing;
  const isTable = ({ kind, presence }: Asset): boolean => kind === 'dataset' && presence === 'live';

  /** The base's name for each column that the head renames. */
  const formerNames = new Map<Asset, Map<string, string>>();
  const keyOf = (table: Asset, column: string): string => `${table.urn} ${column.toLowerCase()}`;
  const keyInHead = (table: Asset, column: string): string =>
    keyOf(pairing.baseOf(table) ?? table, formerNames.get(table)?.get(column.toLowerCase()) ?? column);
  const logics: [LogicReader, LogicReader] = [
    createLogicReader(base.own, keyOf),
    createLogicReader(head.own, keyInHead),
  ];

  const differences = upstreamFirst(base.own)
    .filter(isTable)
    .flatMap((table): Difference[] => {
      const successor = pairing.headOf(table);
      if (!successor) return isRetired(table, pairing) ? [] : [{ kind: 'drop', table, column: null }];
      // A dbt project that was only compiled lists no source's columns, and has lost nothing.
      if (table.hasSchema && !successor.hasSchema && !successor.customProperties.read_from)
        return [{ kind: 'lost-schema', table, column: null }];
      const [before, changes] = compareColumns(pairing, table, successor, logics);
      const renames = changes.filter((change) => change.kind === 'renamed');
      formerNames.set(
        successor,
        new Map(renames.map((change) => [change.after.name.toLowerCase(), change.before.name])),
      );

      const isEdited = tokensOf(base.codeOf(table) ?? '') !== tokensOf(head.codeOf(successor) ?? '');
      const isUnread = isUnparsed(base.own, table) || isUnparsed(head.own, successor);
      const logic = isUnread ? [] : logicDifferences(table, successor, before, logics, isEdited, pairing);
      const mayBeRedefined = ({ name }: Column): boolean =>
        isUnread ? isEdited : logic.some(({ column }) => column === name);
      const losesTable = isInlined(successor) && !isInlined(table);
      return [
        ...(losesTable ? [{ kind: 'drop', table, column: null } as const] : []),
        ...findRetypes(pairing, successor, before, changes, mayBeRedefined),
        ...changes.flatMap((change) => schemaDifference(table, change) ?? []),
        ...logic,
        ...findUnreadEdit(pairing, table, successor, isEdited),
      ];
    });
  const arrivals = head.own.assets.filter((table) => isTable(table) && !pairing.baseOf(table));
  return [...differences, ...arrivals.map((table): Difference => ({ kind: 'add', table, column: null }))];
}

/** The base's columns that can be compared, and what became of them. */
function compareColumns(
  { base, head }: Pairing,
  table: Asset,
  successor: Asset,
  [earlier, later]: readonly [LogicReader, LogicReader],
): [Column[], ColumnChange[]] {
  // Only a warehouse lists the fields of every struct.
  const listsFields =
    table.schemaOrigin === successor.schemaOrigin ||
    (table.hasSelectedColumns && successor.hasSelectedColumns);
  const isListed = ({ name }: Column): boolean => listsFields || !name.includes('.');
  const before = currentColumnsOf(base.own, table).filter(isListed);
  if (!table.hasSchema || !successor.hasSchema) return [before, []];
  const changes = diffSchema(before, currentColumnsOf(head.own, successor).filter(isListed), {
    grammar: grammarOf(table),
    sourcesOf: (column, side) => (side === 'before' ? earlier : later).ofColumn(column)?.forms[0] ?? null,
  });
  return [before, changes];
}

/** A date shard that retention has dropped, and that nothing needs, is no change to its table. */
function isRetired(table: Asset, pairing: Pairing): boolean {
  const [{ base, head }, shard] = [pairing, pairing.wholeOf(table)];
  return (
    !base.own.project.has(table) &&
    hasExpired(table, head.own) &&
    !base.whole.readersOf(shard).some((reader) => needsShard(base.whole, reader, shard))
  );
}

function isUnparsed(catalog: Catalog, asset: Asset): boolean {
  const readings = readingsOf(catalog);
  return (
    Boolean(readings.whyUnparsed(asset)) ||
    readings.factsOf(asset).some(({ ambiguities }) => ambiguities.length > 0)
  );
}

function schemaDifference(table: Asset, change: ColumnChange): Difference | null {
  switch (change.kind) {
    case 'added':
      return { kind: 'add', table, column: change.after.name };
    case 'dropped':
      return { kind: 'drop', table, column: change.before.name };
    case 'renamed':
      return {
        kind: 'rename',
        table,
        column: change.before.name,
        before: change.before.name,
        after: change.after.name,
      };
    case 'retyped':
      return null;
  }
}

function logicDifferences(
  table: Asset,
  successor: Asset,
  columns: readonly Column[],
  [earlier, later]: readonly [LogicReader, LogicReader],
  isEdited: boolean,
  pairing: Pairing,
): Difference[] {
  const expressions = columns.flatMap((column): Difference[] => {
    const heir = pairing.columnIn(successor, column.name);
    const [before, after] = [earlier.ofColumn(column), heir && later.ofColumn(heir)];
    if (!before || !after || isSameLogic(before, after)) return [];
    return [{ kind: 'expression', table, column: column.name, before: before.text, after: after.text }];
  });

  const [before, after] = [earlier.ofRows(table), later.ofRows(successor)];
  // Its conditions depend on whether the table exists yet, so only an edit can have changed them.
  const isIncremental = table.customProperties.materialization === 'incremental';
  if (!before || !after || (isIncremental && !isEdited)) return expressions;
  const lacking = (steps: Logic[], others: Logic[]): string =>
    [
      ...new Set(
        steps.filter((step) => !others.some((other) => isSameLogic(step, other))).map(({ text }) => text),
      ),
    ].join('; ');
  const [removed, added] = [lacking(before, after), lacking(after, before)];
  if (!removed && !added) return expressions;
  return [
    ...expressions,
    { kind: 'filter', table, column: null, before: removed || undefined, after: added || undefined },
  ];
}

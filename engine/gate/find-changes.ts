import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { TypeChange } from '@/engine/change/compare-types';
import { type ColumnChange, diffSchema, grammarOf } from '@/engine/change/diff-schema';
import { readingsOf } from '@/engine/change/impact/readings';
import { upstreamFirst } from '@/engine/graph/upstream-first';
import type { Pairing } from './builds';
import { createColumnReader } from './current-columns';
import { createLogicReader, isSameLogic, type Logic, type LogicReader, tokensOf } from './logic';
import { findMissingColumns, hasCertainColumns } from './missing-columns';

/** `table` is the base's own, or for a new table the head's. A null column is the whole table. */
export type Difference = { table: Asset; column: string | null; before?: string; after?: string } & (
  | { kind: 'drop' | 'rename' | 'add' | 'expression' | 'filter' }
  | { kind: 'retype'; change: TypeChange }
  /** Code changed that cannot be read. Where more is lacking, not even a dropped column would show. */
  | { kind: 'unreadable'; lacking: 'schema' | 'compiled-sql' | null }
  /** An export's table has a schema in the base and none in the head. */
  | { kind: 'lost-schema' }
  /** The table's SQL now names a column, `after`, that `source` lacks. */
  | { kind: 'missing-column'; after: string; source: Asset; isCertain: boolean }
);

/** Every difference between the two builds, upstream first. Formatting, comments and moved files make none. */
export function findChanges(pairing: Pairing): Difference[] {
  const { base, head } = pairing;
  const isTable = ({ kind, presence }: Asset): boolean => kind === 'dataset' && presence === 'live';
  const [columnsBefore, columnsAfter] = [createColumnReader(base.own), createColumnReader(head.own)];

  /** The base's name for each column that the head renames. */
  const formerNames = new Map<Asset, Map<string, string>>();
  const keyOf = (table: Asset, column: string): string => `${table.urn} ${column.toLowerCase()}`;
  const keyInHead = (table: Asset, column: string): string =>
    keyOf(pairing.baseOf(table) ?? table, formerNames.get(table)?.get(column.toLowerCase()) ?? column);
  const logics: [LogicReader, LogicReader] = [
    createLogicReader(base.own, keyOf),
    createLogicReader(head.own, keyInHead),
  ];
  const sourcesOf = (column: Column, side: 'before' | 'after'): string | null =>
    logics[side === 'before' ? 0 : 1].ofColumn(column)?.forms[0] ?? null;

  const differences = upstreamFirst(base.own)
    .filter(isTable)
    .flatMap((table): Difference[] => {
      const successor = pairing.headOf(table);
      if (!successor) return [{ kind: 'drop', table, column: null }];
      // Only a warehouse lists the fields of a struct.
      const isListed = ({ name }: Column): boolean =>
        table.schemaOrigin === successor.schemaOrigin || !name.includes('.');
      const [before, after] = [
        columnsBefore(table).filter(isListed),
        columnsAfter(successor).filter(isListed),
      ];
      const canCompare = table.hasSchema && successor.hasSchema;
      const changes = canCompare ? diffSchema(before, after, { grammar: grammarOf(table), sourcesOf }) : [];
      const renames = changes.filter((change) => change.kind === 'renamed');
      formerNames.set(
        successor,
        new Map(renames.map((change) => [change.after.name.toLowerCase(), change.before.name])),
      );

      const isEdited = tokensOf(base.codeOf(table) ?? '') !== tokensOf(head.codeOf(successor) ?? '');
      const isUnread = isUnparsed(base.own, table) || isUnparsed(head.own, successor);
      // A dbt project that was only compiled lists no source's columns, and has lost nothing.
      if (table.hasSchema && !successor.hasSchema && !successor.customProperties.read_from)
        return [{ kind: 'lost-schema', table, column: null }];
      const logic = isUnread ? [] : logicDifferences(table, successor, before, logics, isEdited, pairing);
      // dbt compiles what it builds, so the schema of an uncompiled model is from before its edit.
      const isStale = readingsOf(head.own).isUncompiled(successor);
      const lacking = isStale ? 'compiled-sql' : canCompare ? null : 'schema';
      return [
        ...changes.flatMap((change) => schemaDifference(table, change) ?? []),
        ...logic,
        ...(isUnread && isEdited ? [{ kind: 'unreadable', table, column: null, lacking } as const] : []),
      ];
    });
  const arrivals = head.own.assets.filter((table) => isTable(table) && !pairing.baseOf(table));
  return [
    ...differences,
    ...arrivals.map((table): Difference => ({ kind: 'add', table, column: null })),
    ...findMissingColumns(pairing).map(
      ({ reader, source, name }): Difference => ({
        ...{ kind: 'missing-column', table: pairing.baseOf(reader) ?? reader, column: null },
        ...{ after: name, source, isCertain: hasCertainColumns(head.own, source) },
      }),
    ),
  ];
}

function isUnparsed(catalog: Catalog, asset: Asset): boolean {
  return readingsOf(catalog).whyUnparsed(asset) !== undefined;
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
    case 'retyped': {
      const [before, after] = [change.before.nativeType, change.after.nativeType];
      // A model that has not been built has no types, which is no change to them.
      if (!before || !after) return null;
      return { kind: 'retype', table, column: change.before.name, before, after, change: change.change };
    }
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

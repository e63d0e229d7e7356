import type { Draft } from './draft';
import { type Column, columnsOf, literalAt, type Table } from './tables';

export const SELECT_LIST = 'select list';

export interface ListStyle {
  place?: string;
  /** The expression of each column that is not a plain copy. */
  formulas?: Map<Column, (sql: string) => string>;
  prefixOf?(source: Column): string;
}

/** The items of a select list that names each column of the table. */
export function selectItems(draft: Draft, table: Table, style: ListStyle = {}): string[] {
  return [
    ...columnsOf(table).flatMap((column) => selectItem(draft, column, style)),
    ...addedItems(draft, table),
  ];
}

export function addedItems(draft: Draft, table: Table): string[] {
  return draft.ownAddition(table).map(({ name, type }) => `${literalAt(type, 1)} as ${name}`);
}

export function selectItem(draft: Draft, column: Column, style: ListStyle): string[] {
  const { source = column } = column;
  const prefix = style.prefixOf?.(source) ?? '';
  const formula = style.formulas?.get(column);
  const [value] = draft.values(source, style.place ?? SELECT_LIST, prefix);
  if (value === undefined) {
    draft.fates.set(column, { kind: 'drop' });
    return [];
  }
  const upstream = draft.fates.get(source);
  if (upstream && !formula && column.name === source.name) {
    const isUntouched = value === prefix + source.name;
    if (upstream.kind === 'retype' && isUntouched) draft.fates.set(column, upstream);
    if (upstream.kind === 'rename' && !isUntouched && !draft.author.keepsOldName()) {
      draft.fates.set(column, upstream);
      return [value];
    }
  }
  const sql = formula?.(value) ?? value;
  const isBare = sql === prefix + column.name && !draft.ownFate(column);
  return isBare ? [sql] : editedItem(draft, column, sql);
}

/** `sql as name`, with the edit applied if it is made to this column. */
export function editedItem(draft: Draft, column: Column, sql: string): string[] {
  const fate = draft.ownFate(column);
  if (fate?.kind === 'drop') return [];
  const typed = fate?.kind === 'retype' ? `cast(${sql} as ${fate.type})` : sql;
  return [`${typed} as ${fate?.kind === 'rename' ? fate.name : column.name}`];
}

/**
 * Hands on what happened upstream, as a star does. An edit to the table itself takes its column out of the
 * star, and lists it after.
 */
export function passThrough(draft: Draft, from: Table, table: Table): { except: string[]; items: string[] } {
  for (const column of columnsOf(table)) {
    const fate = column.source && draft.fates.get(column.source);
    if (fate) draft.fates.set(column, fate);
  }
  const added = draft.added.get(from);
  if (added) draft.added.set(table, added);
  const edited = columnsOf(table).filter((column) => draft.ownFate(column));
  return {
    except: edited.map(({ name }) => name),
    items: [
      ...edited.flatMap((column) => editedItem(draft, column, column.name)),
      ...addedItems(draft, table),
    ],
  };
}

export const selectFrom = (items: string[], from: string): string =>
  `select\n  ${items.join(',\n  ')}\nfrom ${from}`;

export const whereAll = (conditions: string[]): string =>
  conditions.length > 0 ? `\nwhere ${conditions.join(' and ')}` : '';

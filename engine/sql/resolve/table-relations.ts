import { memoize, NONE } from '@/engine/base/collections';
import type { Name } from '../syntax';
import type { SqlTable, TableColumn } from '../term';
import type { OutputColumn, Relation } from './relation';

export type ColumnSource = Pick<TableRelations, 'columnOf'>;

/** A catalog lists the fields of a struct beside it, but a star yields only the struct. */
export function topLevelNames(columns: readonly string[]): readonly string[] {
  if (!columns.some((name) => name.includes('.'))) return columns;
  const names = new Set(columns);
  return columns.filter((name) => !name.includes('.') || !names.has(name.slice(0, name.indexOf('.'))));
}

/** Real tables as relations, with one object for each column, whether or not the table's schema has it. */
export class TableRelations {
  constructor(private readonly keyOf: (name: Name) => string) {}

  columnOf(table: SqlTable, name: string): OutputColumn {
    return this.columns(table)(name);
  }

  readonly relationOf = memoize((table: SqlTable): Relation => {
    if (table.columns === null) {
      const spellings = new Map<string, string>();
      const columnNamed = (name: string, key: string): OutputColumn => {
        if (!spellings.has(key)) spellings.set(key, name);
        return this.columnOf(table, spellings.get(key) ?? name);
      };
      return { columns: NONE, filters: NONE, opaques: [{ what: table.name, table, columnNamed }] };
    }
    return { columns: topLevelNames(table.columns).map(this.columns(table)), opaques: NONE, filters: NONE };
  });

  private readonly columns = memoize((table: SqlTable) =>
    memoize((name: string): OutputColumn => {
      const term: TableColumn = { kind: 'column', table, name };
      return {
        name,
        key: this.keyOf({ text: name, isQuoted: true }),
        term,
        starred: [term],
        trailedBy: undefined,
        filters: NONE,
      };
    }),
  );
}

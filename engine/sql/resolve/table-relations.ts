import { memoize, NONE } from '@/engine/base/collections';
import type { Name } from '../syntax';
import type { SqlTable, TableColumn } from '../term';
import type { OutputColumn, Relation } from './relation';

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
    // A catalog lists the fields of a struct beside it, but a star yields only the struct.
    const names = new Set(table.columns);
    const topLevel = table.columns.filter(
      (name) => !name.includes('.') || !names.has(name.slice(0, name.indexOf('.'))),
    );
    return { columns: topLevel.map((name) => this.columnOf(table, name)), opaques: NONE, filters: NONE };
  });

  private readonly columns = memoize((table: SqlTable) =>
    memoize((name: string): OutputColumn => {
      const term: TableColumn = { kind: 'column', table, name };
      return { name, key: this.keyOf({ text: name, isQuoted: true }), term, starred: [term], filters: NONE };
    }),
  );
}

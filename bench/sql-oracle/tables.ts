export type Platform = 'duckdb' | 'postgres';
export type Schemas = Record<string, string[]>;

/** Whole numbers all. Some names are shared between tables, and some are keywords elsewhere. */
export const TABLES: Schemas = {
  orders: ['k', 'amount', 'day', 'level', 'größe'],
  people: ['k', 'age', 'amount', 'value'],
  stock: ['k', 'units', 'month', 'first'],
};

/** One way in which the tables may differ from `TABLES`. */
export interface Variant {
  kind: 'drop' | 'alter' | 'add';
  table: string;
  column: string;
}

const NAMES = [...new Set(Object.values(TABLES).flat())];

export const VARIANTS: Variant[] = Object.entries(TABLES).flatMap(([table, columns]) => [
  ...columns.flatMap((column): Variant[] => [
    { kind: 'drop', table, column },
    { kind: 'alter', table, column },
  ]),
  ...NAMES.filter((name) => !columns.includes(name)).map(
    (column): Variant => ({ kind: 'add', table, column }),
  ),
]);

const ROWS = 6;

/** The statements that make the tables in a schema. */
export function definitionsOf(schema: string, variant?: Variant): string[] {
  const tables = Object.entries(TABLES).map(([table, all]) => {
    const own = variant?.table === table ? variant : undefined;
    const kept = all.filter((name) => own?.kind !== 'drop' || name !== own.column);
    const columns = own?.kind === 'add' ? [...kept, own.column] : kept;
    const cell = (row: number, name: string): number => {
      const salt = NAMES.indexOf(name) + (own?.kind === 'alter' && name === own.column ? 5 : 0);
      return ((row + table.length) * (salt + 1) + salt * salt) % (name === 'k' ? 4 : 7);
    };
    const rows = Array.from({ length: ROWS }, (_, row) => `(${columns.map((name) => cell(row, name))})`);
    return `create table ${schema}.${table} as select * from (values ${rows}) v (${columns.map((name) => `"${name}"`)})`;
  });
  return [`create schema ${schema}`, ...tables];
}

import type { Random } from '../random';
import type { Draft } from './draft';
import { type Column, columnsOf, type Table, type Type } from './tables';

const SUBJECTS = ['visits', 'repairs', 'permits', 'parcels', 'rentals', 'lessons', 'berths', 'harvests'];

/** The choices that make up a project. Nothing is drawn while writing, so base and head differ by the edit alone. */
export class Plan {
  /** The tables that later features may build on. */
  readonly shared: Table[] = [];
  /** Every table whose columns are followed. */
  readonly tables: Table[] = [];
  /** The tables that others rely on from outside the project. */
  readonly published: Table[] = [];
  /** The columns that a join names without their table, and the table that they could be confused with. */
  readonly bareNames: { column: Column; rival: Table }[] = [];
  /** Models that select a star from a table and are never edited. What befalls its columns befalls theirs. */
  readonly mirrors: { name: string; of: Table }[] = [];
  /** The tables that have no code of their own to edit. */
  readonly sealed = new Set<Table>();
  readonly writers: ((draft: Draft) => void)[] = [];
  /** What loads the sources: before the base is built, and after. */
  readonly loads: { first: string[]; later: string[] } = { first: ['create schema raw'], later: [] };
  private names = 0;

  constructor(readonly random: Random) {}

  newName(prefix: string): string {
    return `${prefix}_${this.random.pick(SUBJECTS)}_${String.fromCharCode(97 + this.names++)}`;
  }

  newTable(prefix: string, key: Column, time: Column, others: Column[]): Table {
    const name = this.newName(prefix);
    const table = { name, ref: `ref('${name}')`, key, time, others };
    this.tables.push(table);
    return table;
  }

  table(isFit: (table: Table) => boolean = () => true): Table {
    return this.random.pick(this.shared.filter(isFit));
  }

  /** A table that exists in the warehouse, which an ephemeral model does not. */
  storedTable(): Table {
    return this.table(({ isEphemeral }) => !isEphemeral);
  }

  column(table: Table): Column {
    return this.random.pick(table.others);
  }

  /** Falls back on the key, for a table with no such column. */
  columnOf(table: Table, ...types: Type[]): Column {
    const fit = table.others.filter(({ type }) => types.includes(type));
    return fit.length > 0 ? this.random.pick(fit) : table.key;
  }

  /** Some authors write in capitals, which the warehouse does not mind. */
  spelling(): (sql: string) => string {
    return this.random.chance(20) ? (sql) => sql.toUpperCase() : (sql) => sql;
  }

  write(writer: (draft: Draft) => void): void {
    this.writers.push(writer);
  }
}

export type Feature = (plan: Plan) => void;

export const hasName = (table: Table, name: string): boolean =>
  columnsOf(table).some((column) => column.name === name);

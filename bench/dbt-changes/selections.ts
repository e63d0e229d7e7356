import type { Draft } from './draft';
import type { Plan } from './plan';
import { passThrough, selectFrom, selectItems } from './select-list';
import { type Column, copyOf, type Table, type Type } from './tables';

/** One way to select from one table. Its SQL ends with the FROM clause, so that a feature can add to it. */
export interface Selection {
  table: Table;
  sql(draft: Draft): string;
}

export type Selector = (plan: Plan, from: Table, prefix: string) => Selection;

/** Each keeps its column's type and values, so that tests and contracts hold of the result too. */
const FORMULAS: Record<Type, ((sql: string) => string)[]> = {
  integer: [(sql) => `abs(${sql})`, (sql) => `${sql} * 1`, (sql) => `${sql}::integer`],
  'decimal(10,2)': [(sql) => `abs(${sql})`, (sql) => `cast(${sql} as decimal(10,2))`],
  varchar: [(sql) => `lower(${sql})`, (sql) => `coalesce(${sql}, 'amber')`, (sql) => `trim(${sql})`],
  timestamp: [(sql) => `date_trunc('minute', ${sql})`],
  boolean: [(sql) => `coalesce(${sql}, false)`, (sql) => `case when ${sql} then true else false end`],
};

export function copyTable(plan: Plan, from: Table, prefix: string, others: Column[]): Table {
  return plan.newTable(prefix, copyOf(from.key), copyOf(from.time), others.map(copyOf));
}

/** A copy with some of the columns, so that others are left unread. */
export function narrowTable(plan: Plan, from: Table, prefix: string): Table {
  return copyTable(plan, from, prefix, plan.random.sample(from.others, 2 + plan.random.below(3)));
}

/** Makes some of the table's columns computed ones, half of them under a new name. */
export function drawFormulas({ random }: Plan, table: Table): Map<Column, (sql: string) => string> {
  const computed = table.others.filter(() => random.chance(30));
  for (const column of computed) if (random.chance(50)) column.name = `${column.name}_clean`;
  return new Map(computed.map((column) => [column, random.pick(FORMULAS[column.type])]));
}

export const listed: Selector = (plan, from, prefix) => {
  const table = narrowTable(plan, from, prefix);
  const formulas = drawFormulas(plan, table);
  const style = plan.random.pick(['bare', 'aliased', 'imported']);
  return {
    table,
    sql(draft) {
      const items = selectItems(draft, table, {
        formulas,
        prefixOf: () => (style === 'aliased' ? 't.' : ''),
      });
      if (style === 'imported')
        return `with imported as (select * from {{ ${from.ref} }})\n${selectFrom(items, 'imported')}`;
      return selectFrom(items, `{{ ${from.ref} }}${style === 'aliased' ? ' as t' : ''}`);
    },
  };
};

export const starred: Selector = (plan, from, prefix) => {
  const left = from.others.length > 2 && plan.random.chance(25) ? [plan.column(from)] : [];
  const kept = from.others.filter((column) => !left.includes(column));
  const table = copyTable(plan, from, prefix, kept);
  const star = plan.random.pick(['*', '*', 't.*']);
  return {
    table,
    sql(draft) {
      const { except, items } = passThrough(draft, from, table);
      const excluded = [...left.flatMap((column) => draft.names(column, 'exclude of a star')), ...except];
      const first = excluded.length > 0 ? `${star} exclude (${excluded.join(', ')})` : star;
      return selectFrom([first, ...items], `{{ ${from.ref} }} as t`);
    },
  };
};

/** Lists the columns more often than not, as projects do. */
export const listedOrStarred: Selector = (plan, from, prefix) =>
  (plan.random.chance(55) ? listed : starred)(plan, from, prefix);

/** Adds a model that is a selection and nothing more. */
export function addModel(plan: Plan, { table, sql }: Selection, materialized?: string): Table {
  table.isEphemeral = materialized === 'ephemeral';
  plan.write((draft) => draft.model(table, sql(draft), { materialized }));
  return table;
}

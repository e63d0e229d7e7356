import { entryIn } from '../draft';
import type { Plan } from '../plan';
import { selectFrom, selectItems } from '../select-list';
import { copyTable, drawFormulas } from '../selections';
import {
  COLUMN_NAMES,
  type Column,
  columnsOf,
  literalAt,
  ROWS_AT_FIRST,
  ROWS_LATER,
  type Table,
  type Type,
  valueAt,
} from '../tables';

const WIDTHS: [Type, number][] = [
  ['integer', 2],
  ['decimal(10,2)', 1],
  ['varchar', 2],
  ['boolean', 1],
];

const ROWS = Array.from({ length: ROWS_LATER }, (_, index) => index + 1);

function drawColumns({ random }: Plan): Pick<Table, 'key' | 'time' | 'others'> {
  return {
    key: { name: random.pick(['id', 'entry_id', 'ticket_no', 'serial']), type: 'integer' },
    time: { name: random.pick(COLUMN_NAMES.timestamp), type: 'timestamp' },
    others: WIDTHS.flatMap(([type, width]) =>
      random.sample(COLUMN_NAMES[type], width).map((name) => ({ name, type })),
    ),
  };
}

/** A source that gains rows after the base is built, and the model that stages it. */
export function stagedSource(plan: Plan): void {
  const name = plan.newName('raw');
  const source: Table = { name, ref: `source('raw', '${name}')`, ...drawColumns(plan) };
  const rowAt = (row: number): string =>
    `(${columnsOf(source).map((column, at) => (at === 0 ? row : literalAt(column.type, at === 1 ? row : row + at)))})`;
  const insert = (rows: number[]): string => `insert into raw.${name} values ${rows.map(rowAt)}`;
  plan.loads.first.push(
    `create table raw.${name} (${columnsOf(source).map((column) => `${column.name} ${column.type}`)})`,
    insert(ROWS.slice(0, ROWS_AT_FIRST)),
  );
  plan.loads.later.push(insert(ROWS.slice(ROWS_AT_FIRST)));

  const table = copyTable(plan, source, 'stg', source.others);
  const formulas = drawFormulas(plan, table);
  const materialized = plan.random.pick(['view', 'view', 'table']);
  plan.shared.push(table);
  plan.write((draft) => {
    entryIn(draft.entry('sources', 'raw'), 'tables', name);
    draft.model(table, selectFrom(selectItems(draft, table, { formulas }), `{{ ${source.ref} }}`), {
      materialized,
    });
  });
}

export function seed(plan: Plan): void {
  const { key, time, others } = drawColumns(plan);
  const table = Object.assign(plan.newTable('seed', key, time, others), { isSeed: true });
  // dbt would infer a double, which contracts downstream do not expect.
  const isTyped = (column: Column): boolean => column.type === 'decimal(10,2)';
  plan.shared.push(table);
  plan.write((draft) => {
    const columns = [...columnsOf(table), ...draft.ownAddition(table)].flatMap((column, at) => {
      const fate = draft.ownFate(column);
      if (fate?.kind === 'drop') return [];
      return {
        name: fate?.kind === 'rename' ? fate.name : column.name,
        type: fate?.kind === 'retype' ? fate.type : isTyped(column) ? column.type : undefined,
        cells: ROWS.map((row) => (at === 0 ? row : valueAt(column.type, at === 1 ? row : row + at))),
      };
    });
    const lines = [
      columns.map(({ name }) => name),
      ...ROWS.map((_, at) => columns.map(({ cells }) => cells[at])),
    ];
    draft.files[`seeds/${table.name}.csv`] = `${lines.join('\n')}\n`;
    draft.tableEntry(table).config = {
      column_types: Object.fromEntries(columns.map(({ name, type }) => [name, type])),
    };
  });
}

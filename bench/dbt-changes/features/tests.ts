import { type Draft, entryIn, listIn } from '../draft';
import type { Plan } from '../plan';
import { selectFrom, selectItems } from '../select-list';
import { narrowTable } from '../selections';
import { type Column, columnsOf, conditionOn, literalAt, type Table, valueAt, WORDS } from '../tables';

const HOLDS = `{% test holds(model, expression) %}
select 1 from {{ model }} where not ({{ expression }})
{% endtest %}
`;

const UNIQUE_TOGETHER = `{% test unique_together(model, columns) %}
select count(*) from {{ model }} group by {{ columns | join(', ') }} having count(*) > 1
{% endtest %}
`;

const testableTable = (plan: Plan): Table => plan.table(({ hasContract }) => !hasContract);

function testColumn(draft: Draft, table: Table, name: string, test: Record<string, unknown>): void {
  const tests = listIn(entryIn(draft.tableEntry(table), 'columns', name), 'data_tests');
  // dbt refuses two tests that it would give the same name.
  if (!tests.some((other) => `${Object.keys(other)}` === `${Object.keys(test)}`)) tests.push(test);
}

export function columnTest(plan: Plan): void {
  const table = testableTable(plan);
  const spell = plan.spelling();
  const [column, limiting] = [plan.column(table), plan.column(table)];
  const isLimited = plan.random.chance(40);
  plan.write((draft) => {
    const [value] = isLimited ? draft.values(limiting, 'where of a test') : [];
    const config = value && { config: { where: conditionOn(limiting, value) } };
    const test =
      column.type === 'varchar'
        ? { accepted_values: { arguments: { values: WORDS }, ...config } }
        : { not_null: { ...config } };
    for (const own of draft.names(column, 'generic test')) testColumn(draft, table, spell(own), test);
  });
}

export function tableTest(plan: Plan): void {
  const table = testableTable(plan);
  const column = plan.column(table);
  const name = plan.newName('check');
  const kind = plan.random.pick(['holds', 'unique_together', 'unique']);
  plan.write((draft) => {
    const add = (given: Record<string, unknown>): number =>
      listIn(draft.tableEntry(table), 'data_tests').push({ [kind]: { name, arguments: given } });
    const place = 'argument of a test';
    if (kind === 'holds') {
      draft.files['tests/generic/holds.sql'] = HOLDS;
      for (const value of draft.values(column, place)) add({ expression: conditionOn(column, value) });
    } else if (kind === 'unique_together') {
      draft.files['tests/generic/unique_together.sql'] = UNIQUE_TOGETHER;
      add({ columns: [draft.name(table.key, place), ...draft.names(column, place)] });
    } else
      add({ column_name: [draft.name(table.key, place), ...draft.names(column, place)].join(" || '-' || ") });
  });
}

export function relationshipsTest(plan: Plan): void {
  const child = testableTable(plan);
  const parent = plan.table((table) => table !== child);
  const column = plan.columnOf(child, 'integer');
  // A seed has keys that the sources gain only later.
  if (column === child.key) return;
  plan.write((draft) => {
    for (const field of draft.names(parent.key, 'field of a relationships test'))
      for (const own of draft.names(column, 'relationships test'))
        testColumn(draft, child, own, { relationships: { arguments: { to: parent.ref, field } } });
  });
}

export function singularTest(plan: Plan): void {
  const table = plan.table();
  const [name, column] = [plan.newName('assert'), plan.column(table)];
  const [shown, spell] = [plan.random.pick(['*', '1 as failure']), plan.spelling()];
  plan.write((draft) => {
    for (const value of draft.values(column, 'singular test'))
      draft.files[`tests/${name}.sql`] =
        `select ${shown} from {{ ${table.ref} }}\nwhere not (${spell(conditionOn(column, value))})\n`;
  });
}

export function unitTest(plan: Plan): void {
  const from = plan.storedTable();
  const table = narrowTable(plan, from, 'tested');
  const expected = [table.key, ...plan.random.sample(table.others, 2)];
  const [inputFormat, outputFormat] = [
    plan.random.pick(['dict', 'csv', 'file', 'sql']),
    plan.random.pick(['dict', 'csv']),
  ];
  // Only SQL must give every column that the model reads. A fixture may also give one that it does not.
  const needed = (inputFormat === 'sql' ? columnsOf(table) : expected).flatMap(({ source }) => source ?? []);
  const given = [...new Set([...needed, plan.column(from)])];
  plan.shared.push(table);
  plan.write((draft) => {
    draft.model(table, selectFrom(selectItems(draft, table), `{{ ${from.ref} }}`));
    const fixture = (columns: Column[], format: string, place: string): Record<string, unknown> => {
      const cells = columns.flatMap((column) =>
        draft.names(column, place).map((name) => ({ ...column, name })),
      );
      const row = Object.fromEntries(cells.map(({ name, type }) => [name, valueAt(type, 1)]));
      const csv = `${Object.keys(row)}\n${Object.values(row)}\n`;
      if (format === 'dict') return { rows: [row] };
      if (format === 'csv') return { format, rows: csv };
      if (format === 'sql')
        return {
          format,
          rows: `select ${cells.map(({ name, type }) => `${literalAt(type, 1)} as ${name}`).join(', ')}`,
        };
      draft.files[`tests/fixtures/${table.name}_input.csv`] = csv;
      return { format: 'csv', fixture: `${table.name}_input` };
    };
    Object.assign(draft.entry('unit_tests', `${table.name}_copies`), {
      model: table.name,
      given: [{ input: from.ref, ...fixture(given, inputFormat, 'input of a unit test') }],
      expect: fixture(expected, outputFormat, 'output of a unit test'),
    });
  });
}

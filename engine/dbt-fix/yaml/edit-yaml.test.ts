import { expect, test } from 'vitest';
import { pick } from '@/engine/base/collections';
import { dialectOf } from '@/engine/sql/dialects';
import { Speller } from '../sql/spelling';
import { editYaml } from './edit-yaml';

const MODEL = { id: 'model.shop.orders', resource_type: 'model', name: 'orders', package_name: 'shop' };
const SOURCE = { ...MODEL, id: 'source.shop.raw.orders', resource_type: 'source' };
const RENAME = { kind: 'rename', to: 'total' };
const DROP = { kind: 'drop' };

const edit = (text, change, node = MODEL) =>
  pick(editYaml(text, { node, column: 'amount', change }, new Speller(dialectOf('duckdb'))), [
    'text',
    'stuck',
  ]);

// `@` marks each place that must follow a rename. Every `amount` must stay.
test.each([
  [
    MODEL,
    `models:
  # amount is in euros
  - name: orders
    description: The amount of each order.
    config: { unique_key: [id, @], tags: [amount] }
    constraints:
      - { type: check, expression: "@ > 0 and note <> 'amount'" }
    data_tests:
      - dbt_utils.unique_combination_of_columns:
          arguments: { combination_of_columns: [id, '@'] }
    columns:
      - name: "@"   # keep me
        data_tests:
          - relationships: { to: ref('customers'), field: amount }
          - accepted_values: { values: [amount], config: { where: @ is not null } }
  - name: customers
    columns:
      - name: amount
        data_tests:
          - relationships:
              arguments:
                to: ref("orders")
                field: @
        constraints: [{ type: foreign_key, to: ref('orders'), to_columns: [@] }]
unit_tests:
  - name: t
    model: orders
    given: [{ input: ref('customers'), rows: [{ amount: 1 }] }]
    expect: { rows: [{ id: 1, @: 2 }] }
`,
  ],
  [
    SOURCE,
    `sources:
  - name: raw
    config: { loaded_at_field: @ }
    tables: [{ name: orders, columns: [{ name: @ }] }]
  - name: other
    tables: [{ name: orders, columns: [{ name: amount }] }]
`,
  ],
])('a rename follows the column of %o, and no namesake', (node, text) => {
  expect(edit(text.replaceAll('@', 'amount'), RENAME, node)).toEqual({
    text: text.replaceAll('@', 'total'),
    stuck: [],
  });
});

test('a name that SQL must quote gets quote: true', () => {
  const entry = (lines) => `models:\n- name: orders\n  columns:\n  - ${lines}\n    data_tests: [unique]\n`;
  expect(edit(entry('name: amount'), { kind: 'rename', to: 'Net Total' }).text).toBe(
    entry('name: Net Total\n    quote: true'),
  );
});

test('a new name or type is quoted where YAML would misread it', () => {
  const entry = (name, type) =>
    `models: [{ name: orders, columns: [{ name: ${name}, data_type: ${type} }] }]`;
  expect(edit(entry('amount', 'int'), { kind: 'rename', to: 'yes' }).text).toBe(entry('"yes"', 'int'));
  expect(edit(entry('amount', 'int'), { kind: 'retype', to: 'decimal(9, 2)' }).text).toBe(
    entry('amount', '"decimal(9, 2)"'),
  );
});

test.each([
  [
    '    columns:\n      - name: amount\n        description: |\n          In euros.\n\n      # The key.\n      - name: id\n',
    '    columns:\n\n      # The key.\n      - name: id\n',
  ],
  ['    columns:\r\n      - name: amount\r\n    access: public\r\n', '    access: public\r\n'],
  ['    columns: [{ name: id }, { name: amount }]\n', '    columns: [{ name: id }]\n'],
  ['    columns: [{ name: amount }, { name: id }]\n', '    columns: [{ name: id }]\n'],
])('a drop takes the column out of %j', (before, after) => {
  const head = 'models:\n  - name: orders\n';
  expect(edit(head + before, DROP)).toEqual({ text: head + after, stuck: [] });
});

test.each([
  [
    RENAME,
    'models:\n  - name: customers\n    columns: &shared [{ name: amount }]\n  - name: orders\n    columns: *shared\n',
    5,
  ],
  [RENAME, 'models:\n  - name: orders\n    data_tests:\n      - own_test: { of: amount }\n', 4],
  [DROP, "semantic_models:\n  - model: ref('orders')\n    measures: [{ name: amount }]\n", 3],
  [
    DROP,
    "models:\n  - name: lines\n    data_tests:\n      - relationships: { to: ref('orders'), field: amount }\n",
    4,
  ],
])('%o leaves %j, and gives the line', (change, text, line) => {
  expect(edit(text, change)).toEqual({ text, stuck: [line] });
});

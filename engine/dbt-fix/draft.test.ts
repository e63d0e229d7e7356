import { expect, onTestFinished, test, vi } from 'vitest';
import { Parser } from 'yaml';
import { lineInYaml } from '@/engine/catalog/dbt/yaml-line';
import { planOf } from '@/test/dbt-project';

function spyOnParser() {
  const spy = vi.spyOn(Parser.prototype, 'parse');
  onTestFinished(() => spy.mockRestore());
  return spy;
}

const NAMES = Array.from({ length: 20 }, (_, at) => `m${at}`);
const entryOf = (name) => `  - name: ${name}\n    columns:\n      - name: id\n      - name: amount\n`;

test('a YAML file is parsed again only once it has been edited', async () => {
  const parse = spyOnParser();
  const models = Object.fromEntries(
    NAMES.map((name) => [name, "select id, amount from {{ source('raw', 'orders') }}"]),
  );
  const files = Object.fromEntries(NAMES.map((name) => [`${name}.yml`, `models:\n${entryOf(name)}`]));
  const { edited } = await planOf({ models, files }, 'orders.amount', { kind: 'drop' });
  expect(NAMES.map((name) => edited[`${name}.yml`])).toEqual(
    NAMES.map((name) => `models:\n  - name: ${name}\n    columns:\n      - name: id\n`),
  );
  expect(parse).toHaveBeenCalledTimes(NAMES.length);
});

test('the lines of many models in one file are found by parsing it once', () => {
  const parse = spyOnParser();
  const text = `models:\n${NAMES.map(entryOf).join('')}`;
  expect(NAMES.map((name) => lineInYaml(text, ['models', name], 'amount'))).toEqual(
    NAMES.map((_, at) => 5 + 4 * at),
  );
  expect(parse).toHaveBeenCalledTimes(1);
});

import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { pythonEnvironment } from '@/scripts/python-environment';
import { lineamentJson } from '@/test/cli';
import { createScratch } from '@/test/scratch';

const { steps } = parse(/```yaml\n(.*?)```/s.exec(readFileSync('docs/ci.md', 'utf8'))[1]).jobs.review;
const scratch = createScratch();
afterAll(scratch.remove);

const path = join(scratch.folder, 'shop.duckdb');
const PRODUCTION = `
  CREATE TABLE payments AS SELECT range AS id, range * 10 AS amount FROM range(5);
  CREATE TABLE orders AS FROM payments;
  CREATE TABLE history AS FROM payments;
  CREATE TABLE regions AS SELECT 'north' AS name`;

// Each of these would change the database if dbt ran it.
const project = (columns) => ({
  'profiles.yml': stringify({ shop: { outputs: { ci: { type: 'duckdb', path } } } }),
  'dbt_project.yml': stringify({ name: 'shop', profile: 'shop', 'on-run-start': 'delete from payments' }),
  'models/sources.yml': stringify({ sources: [{ name: 'main', tables: [{ name: 'payments' }] }] }),
  'models/orders.sql': `{{ config(materialized='table', pre_hook='delete from regions') }}
    select ${columns} from {{ source('main', 'payments') }}`,
  'models/history.sql': "{{ config(materialized='incremental') }} select id, amount from {{ ref('orders') }}",
  'models/unbuilt.sql': "{{ config(schema='other') }} select id from {{ ref('orders') }}",
  'seeds/regions.csv': 'name\nsouth\n',
});

test('the documented workflow, aimed at production with the right to write, finds a break and changes no byte', async () => {
  const instance = await DuckDBInstance.create(path);
  const connection = await instance.connect();
  await connection.run(PRODUCTION);
  connection.closeSync();
  instance.closeSync();
  const before = readFileSync(path);
  for (const [side, columns] of [
    ['.base', 'id, amount'],
    ['.', 'id'],
  ]) {
    for (const [name, text] of Object.entries(project(columns))) {
      mkdirSync(dirname(join(scratch.folder, side, name)), { recursive: true });
      scratch.write(join(side, name), text);
    }
  }

  // Installing needs the network, and never connects to the warehouse.
  const lines = steps
    .flatMap(({ run = '' }) => run.split('\n'))
    .filter((line) => !/pip install|dbt deps/.test(line));
  const programs = await pythonEnvironment('dbt', 'demo/requirements.txt');
  await promisify(execFile)('bash', ['-ec', lines.join('\n')], {
    cwd: scratch.folder,
    env: { PATH: programs + delimiter + process.env.PATH, HOME: scratch.folder, DO_NOT_TRACK: '1' },
  });
  expect(readFileSync(path).equals(before)).toBe(true);

  const { base, head } = steps.find(({ id }) => id === 'lineament').with;
  const report = await lineamentJson([
    'check',
    '--base',
    join(scratch.folder, base),
    '--head',
    join(scratch.folder, head),
  ]);
  expect(report).toMatchObject({
    verdict: 'breaking',
    affected: [{ asset: expect.stringContaining('history'), column: 'amount', effect: 'hard-break' }],
  });
});

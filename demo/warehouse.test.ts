import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { lineamentJson } from '@/test/cli';
import { short } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { DEMO_FOLDER } from './artifacts';

const FAULTY = join(DEMO_FOLDER, 'catalogs', 'faulty');
const scratch = createScratch();
let database: DuckDBInstance;
let connection: DuckDBConnection;
const rowsOf = async (sql) => (await connection.runAndReadAll(sql)).getRowObjectsJS();

beforeAll(async () => {
  database = await DuckDBInstance.create(join(scratch.folder, 'harbourlight.duckdb'), {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  });
  connection = await database.connect();
  await connection.run(readFileSync(join(DEMO_FOLDER, 'warehouse.sql'), 'utf8'));
});

afterAll(() => {
  connection?.closeSync();
  database?.closeSync();
  scratch.remove();
});

test('the script builds every table of the faulty catalog, with its columns', async () => {
  const { nodes, sources } = JSON.parse(readFileSync(join(FAULTY, 'dbt', 'catalog.json'), 'utf8'));
  const described = Object.entries({ ...nodes, ...sources }).flatMap(([id, { columns }]) =>
    Object.keys(columns).map((column) => `${id.split('.').at(-1)}.${column}`),
  );
  const built = await rowsOf(
    "select table_name || '.' || column_name as name from information_schema.columns",
  );
  expect(built.map(({ name }) => name).sort()).toEqual(described.sort());
});

test('two convergences single people out, and the generalised one does not', async () => {
  const { findings } = await lineamentJson(['scan', '--from', FAULTY]);
  const measured = {};
  for (const { asset, measurable } of findings.filter((finding) => finding.measurable)) {
    const table = short(asset).replace('dbt:harbourlight.', '');
    const size = measurable.person ? `count(distinct ${measurable.person})` : 'count(*)';
    [measured[table]] = await rowsOf(`
      select sum(n)::int as rows, sum(k)::int as people, min(k)::int as minK,
        coalesce(sum(k) filter (k < 5), 0)::int as belowK
      from (select count(*) as n, ${size} as k from ${table} group by ${measurable.columns})`);
  }
  expect(measured).toEqual({
    'research.research_export': { rows: 550, people: 550, minK: 1, belowK: 550 },
    'research.complaint_history': { rows: 604, people: 382, minK: 1, belowK: 382 },
    'research.research_export_generalised': { rows: 550, people: 550, minK: 6, belowK: 0 },
  });
});

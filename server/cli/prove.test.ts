import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { DEMO_FOLDER } from '@/demo/artifacts';
import { filesIn } from '@/scripts/build-if-stale';
import { freePort } from '@/scripts/free-port';
import { pythonEnvironment } from '@/scripts/python-environment';
import { demoWarehouse } from '@/server/warehouse/demo-warehouse';
import { lineament, lineamentJson } from '@/test/cli';
import { aspects, table, urn } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { cellsOf, inDuckDb, VISIT_COLUMNS, visits } from '@/test/warehouse';

const scratch = createScratch();
afterAll(() => scratch.remove());

const env = { LINEAMENT_HOME: join(scratch.folder, 'home') };
const DEMO = ['prove', '--from', join(DEMO_FOLDER, 'catalogs', 'faulty')];
const EXPORT = [...DEMO, '--asset', 'research.research_export'];
const at = (...names) => join(scratch.folder, ...names);

/** Each node's status, from real `dbt build`. */
async function dbtBuild(project, warehouse, select) {
  const dbt = join(await pythonEnvironment('dbt', join(DEMO_FOLDER, 'requirements.txt')), 'dbt');
  const options = {
    cwd: project,
    env: { ...process.env, DO_NOT_TRACK: '1', DBT_PROFILES_DIR: DEMO_FOLDER, DEMO_WAREHOUSE: warehouse },
  };
  const { stdout } = await promisify(execFile)(dbt, ['build', '--select', ...select], options).catch(
    (error) => error,
  );
  if (!existsSync(join(project, 'target', 'run_results.json'))) throw new Error(stdout);
  const { results } = JSON.parse(readFileSync(join(project, 'target', 'run_results.json'), 'utf8'));
  const own = results.filter(({ unique_id: id }) => !id.startsWith('operation'));
  return Object.fromEntries(
    own.map(({ unique_id: id, status, message }) => [
      id.split('.')[2],
      status === 'error' ? message : status,
    ]),
  );
}

test('in the demo, two tables are critical, one was fixed, and no other is queried or gets code', async () => {
  const { stdout, stderr, code } = await lineament(
    [...DEMO, '--warehouse', 'demo', '--out', at('demo'), '--fail-on', 'critical', '--format', 'json'],
    env,
  );
  const { results } = JSON.parse(stdout);
  expect(
    results.map(({ title, risk, finding, files }) => [title, risk.verdict, finding.severity, files?.length]),
  ).toEqual([
    ['dbt complaint_history', 'critical', 'critical', 6],
    ['dbt research_export', 'critical', 'critical', 6],
    ['dbt research_export_generalised', 'clear', 'low', undefined],
  ]);
  expect([code, filesIn(at('demo')).length]).toEqual([1, 12]);

  const manifest = JSON.parse(readFileSync(results[1].files.at(-1), 'utf8'));
  expect(
    manifest.files.map(({ path }) =>
      createHash('sha256')
        .update(readFileSync(at('demo', path)))
        .digest('hex'),
    ),
  ).toEqual(manifest.files.map(({ sha256 }) => sha256));
  const model = readFileSync(results[1].files[0], 'utf8');
  expect([model.includes(results[1].asset), model.includes('A person must review')]).toEqual([true, true]);

  const text = (await lineament([...DEMO, '--warehouse', 'demo', '--fix'], env)).stdout;
  const written = [
    stdout,
    stderr,
    text,
    ...filesIn(at('demo')).map((path) => readFileSync(path, 'utf8')),
  ].join('\n');
  expect((await cellsOf(await demoWarehouse(env.LINEAMENT_HOME))).foundIn(written)).toEqual([]);
});

test('dbt builds each bundle, whose test passes on the mitigated model and fails on the original', {
  timeout: 600_000,
}, async () => {
  const project = at('project');
  for (const name of ['models', 'macros', 'dbt_project.yml'])
    cpSync(join(DEMO_FOLDER, name), join(project, name), { recursive: true });
  await lineament([...DEMO, '--warehouse', 'demo', '--out', project], env);
  for (const name of readdirSync(join(project, 'tests'))) {
    const original = readFileSync(join(project, 'tests', name), 'utf8').replace("_mitigated')", "')");
    writeFileSync(join(project, 'tests', name.replace('mitigated', 'original')), original);
  }
  const built = await demoWarehouse(env.LINEAMENT_HOME);
  const warehouse = join(project, relative(join(built, '..'), built));
  copyFileSync(built, warehouse);

  const names = ['complaint_history', 'research_export'];
  const build = (suffix) =>
    dbtBuild(
      project,
      warehouse,
      names.map((name) => `${name}_${suffix}`),
    );
  expect(await build('mitigated')).toEqual({
    complaint_history_mitigated: 'success',
    complaint_history_mitigated_min_k: 'pass',
    research_export_mitigated: 'success',
    research_export_mitigated_min_k: 'pass',
  });
  expect(await build('original_min_k')).toEqual({
    complaint_history_original_min_k: 'fail',
    research_export_original_min_k: 'fail',
  });
  const [best] = (await lineamentJson([...EXPORT, '--warehouse', 'demo', '--fix'], env)).results[0].comparison
    .fixes;
  expect(await inDuckDb(warehouse, 'SELECT count(*)::int FROM research_export_mitigated')).toEqual([
    [best.total - best.suppressed],
  ]);
});

test('names with quotes, dots, braces and ../ stay text in SQL, YAML and file names', {
  timeout: 600_000,
}, async () => {
  const project = at('odd');
  mkdirSync(project);
  const warehouse = join(project, 'clinic.duckdb');
  const name = `../a."b" {{ 1/0 }} '{% raw %}`;
  const renames = {
    patient_id: ['patient_id', 'INTEGER'],
    zip_code: ['zip "code"; --', 'VARCHAR'],
    birth_date: ['birth.date {{ x }}', 'DATE'],
    gender: ["gender: {# 'y'", 'VARCHAR'],
    diagnosis: ['../diagnosis $&', 'VARCHAR'],
    salary: ['select', 'INTEGER'],
  };
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  const items = Object.entries(renames).map(([from, [to]]) => `${from} AS ${quoted(to)}`);
  await inDuckDb(
    warehouse,
    `${visits('visits').statements}; CREATE TABLE ${quoted(name)} AS SELECT ${items} FROM visits`,
  );
  const fields = Object.values(renames).map(([fieldPath, nativeDataType]) => ({
    ...{ fieldPath, nativeDataType },
    type: { DATE: 'DateType', INTEGER: 'NumberType' }[nativeDataType] ?? 'StringType',
  }));
  const asset = urn(`duckdb:clinic.main.${name}`);
  writeFileSync(
    at('odd.json'),
    JSON.stringify(aspects(asset, { datasetProperties: { name }, schemaMetadata: { fields } })),
  );
  writeFileSync(
    join(project, 'dbt_project.yml'),
    'name: odd\nprofile: harbourlight\nflags: { send_anonymous_usage_stats: false }\n',
  );

  const columns = ['zip_code', 'birth_date', 'gender'].flatMap((key) => ['--columns', renames[key][0]]);
  const { results } = await lineamentJson(
    [
      'prove',
      '--from',
      at('odd.json'),
      '--asset',
      asset,
      ...columns,
      '--sensitive',
      renames.diagnosis[0],
      '--warehouse',
      warehouse,
      '--out',
      project,
    ],
    env,
  );
  expect(results[0].files.map((path) => relative(project, path))).toEqual(
    Array(6).fill(expect.stringMatching(/^[\w/-]+\.\w+$/)),
  );
  expect(Object.values(await dbtBuild(project, warehouse, ['odd']))).toEqual(['success', 'pass']);
});

test('the model has only the columns that were chosen, and one that points to people needs a second yes', async () => {
  const warehouse = at('chosen.duckdb');
  const extras = "'x' AS email, 'y' AS city, 'Somebody' AS wer, 1 AS ward";
  await inDuckDb(
    warehouse,
    `${visits('visits').statements}; CREATE TABLE stays AS SELECT *, ${extras} FROM visits`,
  );
  const catalog = scratch.write(
    'stays.json',
    table('duckdb:chosen.main.stays', `${VISIT_COLUMNS}, email, city, wer, ward`),
  );
  const args = [
    'prove',
    '--from',
    catalog,
    '--asset',
    'stays',
    '--columns',
    'zip_code,gender',
    '--k',
    '10',
    '--warehouse',
    warehouse,
  ];
  const built = async (folder, ...flags) => {
    const [{ files, leftOut }] = (await lineamentJson([...args, '--out', at(folder), ...flags], env)).results;
    await inDuckDb(warehouse, `CREATE OR REPLACE TABLE built AS ${readFileSync(files[0], 'utf8')}`);
    return {
      leftOut,
      columns: (await inDuckDb(warehouse, 'SELECT column_name FROM (DESCRIBE built)')).flat(),
    };
  };
  expect(await built('default')).toEqual({
    columns: ['patient_id', 'zip_code', 'gender'],
    leftOut: ['birth_date', 'salary', 'diagnosis', 'email', 'city', 'wer', 'ward'],
  });
  expect(await lineament([...args, '--out', at('refused'), '--keep', 'ward,email,city'], env)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/"email" identifies.* "city" may give back what was hidden in zip_code/),
  });
  expect(existsSync(at('refused'))).toBe(false);
  expect((await built('kept', '--keep', 'ward,email', '--confirm', 'email')).columns.slice(3)).toEqual([
    'email',
    'ward',
  ]);
});

test('with no warehouse it gives the query, whose pasted result gives the same verdict', async () => {
  const [{ query, measured }] = (await lineamentJson(EXPORT, env)).results;
  const rows = await inDuckDb(await demoWarehouse(env.LINEAMENT_HOME), query);
  writeFileSync(at('counts.csv'), `\ufeff${rows.join('\r\n')}`);
  const riskBy = async (...flags) => (await lineamentJson([...EXPORT, ...flags], env)).results[0].risk;
  expect(measured).toBe(false);
  expect(await riskBy('--counts', at('counts.csv'))).toEqual(await riskBy('--warehouse', 'demo'));
});

test.each([
  ['a missing table', ['--warehouse', 'demo', '--table', 'research.nothing'], 'no such table'],
  ['a gate with nowhere to count', ['--fail-on', 'critical'], 'Give --warehouse'],
  [
    'an unreachable warehouse',
    ['--warehouse', `postgres://u:hunter2@127.0.0.1:${await freePort()}/db`],
    'could not be reached',
  ],
])('%s leaves the finding not measured, with the cause', async (_, flags, cause) => {
  const { stdout, stderr, code } = await lineament([...EXPORT, ...flags, '--format', 'json'], env);
  expect(JSON.parse(stdout).results).toMatchObject([
    { measured: false, risk: null, reason: expect.stringContaining(cause), finding: { severity: 'high' } },
  ]);
  expect([code, `${stdout}${stderr}`.includes('hunter2')]).toEqual([2, false]);
});

test.each([
  [['--asset', 'stg_members', '--columns', 'member_id'], 'identifies a row or a person'],
  [['--asset', 'stg_members', '--columns', 'shoe'], 'has no column "shoe"'],
  [['--columns', 'a'], '--columns needs --asset'],
  [['--fix'], 'need --warehouse'],
])('%j is refused', async (flags, cause) => {
  expect(await lineament([...DEMO, ...flags], env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});

test('a dry run gives the query and counts nothing, so it passes no gate', async () => {
  const flags = [...EXPORT, '--warehouse', 'demo', '--dry-run', '--format', 'json'];
  const { stdout, code } = await lineament(flags, env);
  expect(JSON.parse(stdout).results).toMatchObject([
    { measured: false, cost: null, query: expect.stringContaining('GROUP BY') },
  ]);
  expect([code, (await lineament([...flags, '--fail-on', 'critical'], env)).code]).toEqual([0, 2]);
});

test('a file that a person may have edited is not replaced', async () => {
  const write = () => lineament([...EXPORT, '--warehouse', 'demo', '--out', at('twice')], env);
  expect([(await write()).code, (await write()).code]).toEqual([0, 0]);
  const model = at('twice', 'models', 'research_export_mitigated.sql');
  writeFileSync(model, 'select 1');
  expect(await write()).toMatchObject({ code: 2, stderr: expect.stringContaining('exists and differs') });
  expect(readFileSync(model, 'utf8')).toBe('select 1');
});

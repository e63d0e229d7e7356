import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { DEMO_FOLDER } from '@/demo/artifacts';
import { caseOf, draftContract } from '@/engine/contracts/draft-contract';
import { resultOf } from '@/engine/contracts/results';
import { pythonEnvironment } from '@/scripts/python-environment';
import { openSources } from '@/server/sources/open-sources';
import { readSources } from '@/server/sources/read-sources';
import { assembleCatalog } from '@/server/sources/sql/assemble-catalog';
import { lineament, lineamentJson } from '@/test/cli';
import { createScratch } from '@/test/scratch';

const scratch = createScratch();
afterAll(() => scratch.remove());
const at = (...path) => join(scratch.folder, ...path);

const HAIRCUT = [
  'contract',
  '--from',
  join(DEMO_FOLDER, 'catalogs', 'healthy'),
  '--asset',
  'collateral',
  '--column',
  'haircut_pct',
];

test("the demo's change of unit is pinned, and neither form claims more than it can see", async () => {
  const draft = await lineamentJson([...HAIRCUT, '--redefine', 'as a fraction', '--out', at('out')]);
  expect(draft).toMatchObject({
    scan: { catches: 'maybe', reason: expect.stringContaining('from percent to a fraction') },
    dbt: { catches: 'no' },
    assets: [{ name: 'collateral' }],
  });
  expect(readdirSync(at('out'))).toEqual(['collateral.odcs.yaml', 'stg_collateral.dbt.yml']);

  const clash = await lineament([...HAIRCUT, '--drop', '--out', at('out')]);
  expect(clash).toMatchObject({ code: 2, stderr: expect.stringContaining('exists and differs') });
  expect(readFileSync(at('out', 'collateral.odcs.yaml'), 'utf8')).toBe(draft.odcs.text);
});

test('one form alone is a file, with its caveats on standard error', async () => {
  const { stdout, stderr } = await lineament([...HAIRCUT, '--drop', '--format', 'dbt']);
  expect(parse(stdout).models).toMatchObject([{ name: 'stg_collateral' }]);
  expect(stderr).toContain('dbt enforces contracts on models only');
});

const COLUMNS = `1 as id, 'x' as "order", now() as "Paid At", [1] as "no", {'a': 1} as parts`;
const TOTAL = '2.5::decimal(5, 2) as total';
/** A model for each: the change, and how its SQL ends once that is made. */
const CASES = {
  dropped: [{ kind: 'drop' }, ''],
  renamed: [{ kind: 'rename', to: 'amount' }, '2.5::decimal(5, 2) as amount'],
  retyped: [{ kind: 'retype', to: 'varchar' }, "'2.5' as total"],
  added: [{ kind: 'add' }, `${TOTAL}, 1 as note`],
  redefined: [{ kind: 'redefine', meaning: 'a fraction' }, '0.03::decimal(5, 2) as total'],
  incremental: [{ kind: 'drop' }, ''],
};

async function dbt(...args) {
  const program = join(await pythonEnvironment('dbt', join(DEMO_FOLDER, 'requirements.txt')), 'dbt');
  const env = { ...process.env, DO_NOT_TRACK: '1', DBT_PROFILES_DIR: at('shop') };
  const { stdout } = await promisify(execFile)(program, args, { cwd: at('shop'), env }).catch(
    (error) => error,
  );
  expect(stdout).not.toContain('Encountered an error');
  return JSON.parse(readFileSync(at('shop', 'target', 'run_results.json'), 'utf8')).results;
}

function writeModel(name, ending) {
  const materialized = name.startsWith('incremental') ? 'incremental' : 'table';
  scratch.write(
    `shop/models/${name}.sql`,
    `{{ config(materialized='${materialized}') }}\nselect ${COLUMNS}, ${ending}`,
  );
}

async function loadProject() {
  const { store } = await readSources(await openSources([at('shop')], undefined));
  return assembleCatalog(store, { home: at('home') });
}

test('dbt accepts each draft, and fails the build on just the changes that the draft says it catches', {
  timeout: 600_000,
}, async () => {
  mkdirSync(at('shop', 'models'), { recursive: true });
  scratch.write('shop/dbt_project.yml', { name: 'shop', profile: 'shop' });
  scratch.write('shop/profiles.yml', {
    shop: { target: 'dev', outputs: { dev: { type: 'duckdb', path: 'shop.duckdb' } } },
  });
  for (const name of Object.keys(CASES)) writeModel(name, TOTAL);
  await dbt('run');
  await dbt('docs', 'generate');

  const catalog = await loadProject();
  const expected = {};
  // Each model gets a twin with the change made, so that one build answers both questions.
  for (const [name, [change, ending]] of Object.entries(CASES)) {
    const column = change.kind === 'add' ? 'note' : 'total';
    const { catches, file } = draftContract(catalog, caseOf(catalog, { asset: name, column, change })).dbt;
    const twin = `${name}_changed`;
    scratch.write(`shop/models/${file.name}`, file.text);
    scratch.write(`shop/models/${twin}.yml`, file.text.replace(`name: ${name}`, `name: ${twin}`));
    writeModel(twin, ending);
    expected[name] = 'success';
    expected[twin] = { yes: 'contract failed', no: 'success' }[catches];
  }
  const outcomes = (await dbt('build')).map(({ unique_id: id, status, message }) => [
    id.split('.')[2],
    /enforced contract that failed/.test(message) ? 'contract failed' : status === 'error' ? message : status,
  ]);
  expect(Object.fromEntries(outcomes)).toEqual(expected);
  expect(Object.values(expected).filter((outcome) => outcome === 'contract failed')).toHaveLength(5);

  // A scan reads the same contracts from the manifest. The twins were never built, so only their SQL tells.
  const scanned = await loadProject();
  const results = [...scanned.contracts].map(([{ name }, [contract]]) => [
    name,
    resultOf(contract, scanned).outcome,
  ]);
  expect(Object.fromEntries(results)).toEqual({
    ...Object.fromEntries(
      Object.keys(CASES).flatMap((name) => [
        [name, 'kept'],
        [`${name}_changed`, 'broken'],
      ]),
    ),
    retyped_changed: 'unknown',
    redefined_changed: 'unknown',
  });
});

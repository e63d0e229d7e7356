import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, expect, test } from 'vitest';
import { lineament } from '@/test/cli';
import { checkOutDemo } from '@/test/demo-checkout';
import { startGitHub } from '@/test/github-stand-in';
import { createScratch } from '@/test/scratch';

const scratch = createScratch();
const github = await startGitHub();
const project = await checkOutDemo(scratch.folder, {
  // These pass only on a source that has the new name.
  'models/sources.yml': (text) =>
    text.replace('- name: haircut_pct\n', '$&            data_tests: [not_null]\n'),
  'macros/source.sql': '{% macro source(a, b) %}{{ return(builtins.source(a, b)) }}{% endmacro %}\n',
});
afterAll(() => {
  github.stop();
  scratch.remove();
});

const RENAME = ['--asset', 'collateral', '--column', 'haircut_pct', '--rename', 'haircut_percent'];
const PATCH = join(scratch.folder, 'fix.patch');

function fix(profile, args, env = {}) {
  const sources = ['--from', 'demo/catalogs/faulty/datahub.json', '--from', project.folder];
  return lineament(['fix', ...sources, '--policy', `demo/policies/${profile}.yml`, ...args], {
    ...{ ...project.env, GITHUB_API_URL: github.url, GITHUB_TOKEN: 'write', GH_TOKEN: '' },
    ...env,
  });
}

async function columnsOf(table) {
  const instance = await DuckDBInstance.create(project.env.DEMO_WAREHOUSE, { access_mode: 'READ_ONLY' });
  const connection = await instance.connect();
  const names = (await connection.runAndReadAll(`from ${table} limit 0`)).columnNames();
  connection.closeSync();
  instance.closeSync();
  return names;
}

test('on the dark profile, the rename is refused by name of the BI platform, and no code is written', async () => {
  const decision = join(scratch.folder, 'decision.json');
  const flags = ['--target', 'local', '--patch', PATCH, '--pull-request', '--decision', decision];
  const { code, stdout } = await fix('dark', [...RENAME, ...flags]);
  expect(code).toBe(3);
  expect(stdout).toContain('Refused. No code is written: consumers in Tableau cannot be seen');
  expect(stdout).toContain('Ingest Tableau with its lineage');
  expect([existsSync(PATCH), existsSync(project.env.DEMO_WAREHOUSE), github.writes]).toEqual([
    false,
    false,
    [],
  ]);
  expect(JSON.parse(readFileSync(decision, 'utf8'))).toMatchObject([
    {
      aspectName: 'documentInfo',
      aspect: { json: { contents: { text: expect.stringContaining('Tableau') } } },
    },
    { aspectName: 'documentSettings', aspect: { json: { showInGlobalContext: false } } },
    { aspectName: 'subTypes', aspect: { json: { typeNames: ['Decision'] } } },
  ]);
});

test('without --from, the project itself is reviewed', async () => {
  const args = ['fix', '--project', project.folder, ...RENAME, '--dry-run', '--format', 'json'];
  const { code, stdout } = await lineament(args);
  const { status, verdict, coverage } = JSON.parse(stdout);
  expect([code, status, verdict]).toEqual([3, 'refused', 'breaking']);
  expect(coverage.blindSpots.map(({ kind }) => kind)).toEqual(['no-inventory']);
});

test('on the covered profile, it gives a built fix of several files, as a patch, a branch and a pull request', async () => {
  const before = project.state();
  const flags = ['--target', 'local', '--patch', PATCH, '--pull-request', '--format', 'json'];
  const { code, stdout, stderr } = await fix('covered', [...RENAME, ...flags]);
  expect(code, stderr + stdout).toBe(0);
  const result = JSON.parse(stdout);
  expect(result).toMatchObject({
    status: 'verified',
    edits: [{ path: 'models/sources.yml' }, { path: 'models/staging/stg_collateral.sql' }],
    leftovers: [{ kind: 'unconfirmed', owners: ['Lending'] }],
    build: { standIn: 'lineament_stand_in__collateral', tested: 2 },
    pullRequest: github.pulls[0].html_url,
  });
  expect(project.state()).toEqual(before);
  expect((await columnsOf('lending.collateral')).at(-1)).toBe('haircut_pct');
  expect((await columnsOf(result.build.standIn)).at(-1)).toBe('haircut_percent');
  expect((await columnsOf('staging.stg_collateral')).at(-1)).toBe('haircut_pct');

  const { name, commit } = result.branch;
  expect(github.pulls).toMatchObject([
    {
      head: name,
      base: 'main',
      title: 'Rename collateral.haircut_pct to haircut_percent',
      body: expect.stringMatching(/^\*\*Verified/),
    },
  ]);
  expect(project.git('--git-dir', project.origin, 'rev-parse', name)).toBe(commit);
  project.git('apply', PATCH);
  expect(project.read('models/staging/stg_collateral.sql')).toContain('haircut_percent as haircut_pct');
  expect(project.git('diff', commit)).toBe('');
  project.git('checkout', '--', '.');
});

test('a build that fails is not verified, yields no branch, and shows no cell value', async () => {
  const change = ['--asset', 'stg_members', '--column', 'full_name', '--retype', 'integer'];
  const { code, stdout } = await fix('covered', [...change, '--target', 'local', '--branch', 'never']);
  expect([code, project.git('branch', '--list', 'never')]).toEqual([1, '']);
  expect(stdout).toContain('Not verified. dbt build failed');
  expect(stdout).toContain('Could not convert string …');
});

test('an override gives the code, and is part of the result', async () => {
  const { stdout } = await fix('dark', [
    ...RENAME,
    '--override',
    'Tableau is retired',
    '--dry-run',
    '--format',
    'json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    status: 'unbuilt',
    edits: { length: 2 },
    override: { by: 'ana', reason: 'Tableau is retired', blindSpots: [{ platform: 'tableau' }] },
  });
});

test.each([
  [[], {}, 'Name the dbt target'],
  [['--dry-run', '--override', ' '], {}, '--override needs a reason'],
  [['--target', 'local'], { LINEAMENT_DBT: join(scratch.folder, 'dbt') }, 'was not found. Install dbt'],
  [['--target', 'local', '--pull-request'], { GITHUB_TOKEN: '' }, 'needs a token'],
])('%j cannot run', async (flags, env, message) => {
  expect(await fix('covered', [...RENAME, ...flags], env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a branch is refused while it would not be what was built', async () => {
  const path = join(project.folder, 'models', 'new.sql');
  writeFileSync(path, 'select 1');
  const { stderr } = await fix('covered', [...RENAME, '--target', 'local', '--branch']);
  rmSync(path);
  expect(stderr).toContain('models/new.sql has changes that are not committed');
});

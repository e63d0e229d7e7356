import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { withConsole } from './with-console';

// Installs Lineament as a user would, outside the checkout, and uses it. The git install sees only what is committed.

const scratch = mkdtempSync(join(tmpdir(), 'lineament-package-'));
const EXPORT = JSON.stringify([
  {
    entityUrn: 'urn:li:dataset:(urn:li:dataPlatform:postgres,shop.customers,PROD)',
    aspectName: 'schemaMetadata',
    aspect: { json: { fields: [{ fieldPath: 'email' }] } },
  },
]);

function npm(cwd: string, ...args: string[]): void {
  execFileSync('npm', [...args, '--loglevel=error', '--no-audit', '--no-fund'], { cwd, stdio: 'inherit' });
}

async function checkInstall(label: string, specifier: string): Promise<void> {
  const folder = join(scratch, label);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{"private": true}');
  writeFileSync(join(folder, 'export.json'), EXPORT);
  npm(folder, 'install', specifier);

  const bin = join(folder, 'node_modules', '.bin', 'lineament');
  const env = { ...process.env, LINEAMENT_HOME: join(folder, 'cache') };
  const run = (...args: string[]) =>
    JSON.parse(execFileSync(bin, [...args, '--format', 'json'], { cwd: folder, env, encoding: 'utf8' }));
  assert.deepEqual(run('scan', '--from', 'export.json').findings[0].columns, ['email']);

  writeFileSync(join(folder, 'people.csv'), 'zip,age\n01234,30\n01234,30\n1234,30\n');
  assert.equal(run('measure', '--csv', 'people.csv', '--columns', 'zip,age').unique, 1);

  const demo = join('node_modules', 'lineament', 'demo', 'catalogs', 'faulty');
  assert.equal(run('prove', '--from', demo, '--warehouse', 'demo').results[0].measured, true);

  await withConsole(bin, join(folder, 'home'), checkConsole, { cwd: folder });
  console.log(`The ${label} install scans and measures a file, and serves the pages and the API.`);
}

async function checkConsole(url: string): Promise<void> {
  const get = async (path: string, init?: RequestInit): Promise<string> => {
    const response = await fetch(url + path, init);
    assert.ok(response.ok, `${path} answered ${response.status}`);
    return response.text();
  };
  const script = /\/_next\/static\/[^"]+\.js/.exec(await get('/catalogs'))?.[0];
  assert.ok(script && (await get(script)).length > 0);
  assert.equal(JSON.parse(await get('/api/health')).status, 'ok');
  assert.match(await get('/measure'), /<title>Measure a file/);
  assert.match(await get('/measure/worker.js'), /read_csv/);
  assert.ok((await get('/measure/duckdb.wasm')).startsWith('\0asm'));
  assert.match(await get('/samples/members.csv'), /^zip_code,/);

  const { id } = JSON.parse(await get('/api/uploads?name=export.json', { method: 'POST', body: EXPORT }));
  const body = JSON.stringify({ name: 'Shop', uploadIds: [id] });
  await get('/api/trpc/catalogs.import', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  let status = 'queued';
  // The demo is scanned too, which needs the packed artifacts and the SQL parser.
  for (let tries = 0; tries < 2400 && /queued|running/.test(status); tries++) {
    await new Promise((resolve) => setTimeout(resolve, 250));
    const catalogs: { latestScan: { status: string } }[] = JSON.parse(await get('/api/trpc/catalogs.list'))
      .result.data;
    status = catalogs.map(({ latestScan }) => latestScan.status).join();
  }
  assert.equal(status, 'succeeded,succeeded');
}

try {
  npm('.', 'pack', '--pack-destination', scratch);
  await checkInstall('tarball', join(scratch, readdirSync(scratch)[0] ?? ''));
  await checkInstall('git', `git+${pathToFileURL('.').href}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

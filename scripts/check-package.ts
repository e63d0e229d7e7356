import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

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
  execFileSync('npm', [...args, '--loglevel=error'], { cwd, stdio: 'inherit' });
}

async function checkInstall(label: string, specifier: string): Promise<void> {
  const folder = join(scratch, label);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{"private": true}');
  writeFileSync(join(folder, 'export.json'), EXPORT);
  npm(folder, 'install', specifier);

  const bin = join(folder, 'node_modules', '.bin', 'lineament');
  const report = execFileSync(bin, ['scan', '--from', 'export.json', '--format', 'json'], {
    cwd: folder,
    encoding: 'utf8',
  });
  assert.deepEqual(JSON.parse(report).findings[0].columns, ['email']);

  const env = { ...process.env, LINEAMENT_HOME: join(folder, 'home'), DATABASE_URL: '' };
  const server = spawn(bin, ['serve', '--port', '0'], {
    cwd: folder,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  try {
    await checkConsole(await urlPrintedBy(server.stdout));
  } finally {
    server.kill();
    await exited;
  }
  console.log(`The ${label} install scans a file, and serves a page and the API.`);
}

async function urlPrintedBy(output: NodeJS.ReadableStream): Promise<string> {
  let text = '';
  return new Promise((resolve, reject) => {
    output.on('data', (chunk) => {
      text += chunk;
      const url = /(http:\S+)\n/.exec(text)?.[1];
      if (url) resolve(url);
    });
    output.on('end', () => reject(new Error(`The console did not start: ${text}`)));
  });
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

  const { id } = JSON.parse(await get('/api/uploads?name=export.json', { method: 'POST', body: EXPORT }));
  const body = JSON.stringify({ name: 'Shop', uploadIds: [id] });
  await get('/api/trpc/catalogs.import', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  let status = 'queued';
  // The demo is scanned too, which needs the packed artifacts and the SQL parser.
  for (let tries = 0; tries < 120 && /queued|running/.test(status); tries++) {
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

import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { freePort } from '@/scripts/free-port';
import { table, urn } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { useServices } from '@/test/services';
import { inDuckDb } from '@/test/warehouse';
import { openCatalog } from '@/test/write-back';
import { ADAPTERS } from './adapters';
import { readAddress } from './connections';

const app = useServices();
const scratch = createScratch();
afterAll(() => scratch.remove());

const SECRET = 'hunter2 /?#@&=%41+é';
const login = { host: 'db.example.com', user: 'me@work', password: SECRET };

test('a trial tells a wrong address, a missing table and a table that is there apart, and saves nothing', async () => {
  const [there, missing] = ['duckdb:clinic.main.study', 'duckdb:clinic.main.gone'];
  const catalog = await openCatalog(app, 'a local catalog', [
    table(there, 'gender'),
    table(missing, 'gender'),
  ]);
  const path = join(scratch.folder, 'clinic.duckdb');
  await inDuckDb(path, 'CREATE TABLE study (gender VARCHAR)');
  const trial = (name, values) =>
    app.api.warehouse.test({ ...catalog, urn: urn(name), address: { signIn: null, values } });

  await expect(trial(there, { path: `${path}x` })).rejects.toThrow('clinic.duckdbx');
  expect((await trial(missing, { path })).tableFault).toContain('no such table');
  expect(await trial(there, { path })).toEqual({ label: `DuckDB at ${path}`, tableFault: null });
  expect((await app.api.warehouse.table({ ...catalog, urn: urn(there) })).connection).toBeNull();
});

test("a form's secret is sealed, and is in no answer and no audit entry", async () => {
  const name = 'mysql:ward.visits';
  const catalog = await openCatalog(app, 'a local catalog', [table(name, 'gender')]);
  const port = String(await freePort());
  const address = { signIn: 'password', values: { ...login, host: '127.0.0.1', port } };
  const reference = { ...catalog, urn: urn(name) };
  await expect(app.api.warehouse.test({ ...reference, address })).rejects.toThrow(
    /^The warehouse could not be reached \(ECONNREFUSED\)\.$/,
  );

  await app.api.warehouse.connect({ ...catalog, platform: 'mysql', address, isUnchecked: true });
  const state = await app.api.warehouse.table(reference);
  expect(state.connection).toBe(`MySQL at 127.0.0.1:${port}`);
  expect(JSON.stringify([state, await app.api.audit.list(catalog)])).not.toContain('hunter2');
});

test.each(
  ADAPTERS.flatMap(({ dialect, form }) =>
    form.signIns.map((signIn) => [dialect.platforms[0], signIn.name, [...form.fields, ...signIn.fields]]),
  ),
)(
  'the form of %s, signing in by %s, writes an address that holds its secrets and does not show them',
  (platform, signIn, fields) => {
    const needed = fields.filter(({ isOptional, isSecret, choices }) => isSecret || !(isOptional || choices));
    const values = Object.fromEntries(
      needed.map(({ name, isSecret }) => [name, isSecret ? SECRET : 'plain']),
    );
    const { text, label } = readAddress({ signIn, values }, platform);
    const { password, searchParams } = new URL(text);
    const secrets = [decodeURIComponent(password), ...searchParams.values()].filter(
      (value) => value === SECRET,
    );
    expect(secrets).toHaveLength(needed.filter(({ isSecret }) => isSecret).length);
    expect(label).not.toContain('hunter2');
  },
);

test.each([
  [{ host: '' }, 'Host is missing'],
  [{ host: 'me:hunter2@db.example.com/x' }, 'the server alone'],
  [{ port: '70000' }, 'from 1 to 65535'],
  [{ tls: 'maybe' }, 'one of its choices'],
])('a form with %j is refused', (values, reason) => {
  expect(() => readAddress({ signIn: 'password', values: { ...login, ...values } }, 'mysql')).toThrow(reason);
});

test('what was typed for another way of signing in is not kept', () => {
  const { text } = readAddress({ signIn: 'key-pair', values: { ...login, privateKey: 'key' } }, 'snowflake');
  expect(text).toBe('snowflake://me%40work@db.example.com?privateKey=key');
});

import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { freePort } from '@/scripts/free-port';
import { proveCases } from '@/server/cli/prove-case';
import { mysql } from '@/server/warehouse/adapters/mysql';
import { parseAddress } from '@/server/warehouse/address';
import { createScratch } from '../scratch';
import { subjectFor } from '../warehouse';
import { login, query } from './attempts';
import { READER, startMariaDb, startMysql } from './mysql-server';
import { PEOPLE } from './people';
import { testWarehouse } from './suite';

describe.each([
  ['mysql', startMysql, 'utf8mb4_0900_ai_ci', 'UUID_TO_BIN(diagnosis)'],
  // Latin-1, which also pads with spaces, was the default until 11.6.
  ['mariadb', startMariaDb, 'latin1_swedish_ci', 'EXP(1000 * LENGTH(diagnosis))'],
])('on a real %s', (platform, start, collation, failingSql) => {
  const scratch = createScratch();
  let server = null;
  const addressOf = (values) =>
    mysql.addressOf(
      { host: '127.0.0.1', port: String(server.port), caFile: server.caFile, ...READER, ...values },
      null,
    );
  const numberIn = async (sql) => Number((await server.run(sql))[0][0]);
  const running = () =>
    numberIn(
      "SELECT COUNT(*) FROM information_schema.processlist WHERE user = 'reader' AND info LIKE '%`slow`%'",
    );
  const rowsRead = () =>
    numberIn(
      "SELECT count_fetch FROM performance_schema.table_io_waits_summary_by_table WHERE object_name = 'people'",
    );

  beforeAll(async () => {
    server = await start(scratch.folder);
  }, 900_000);
  afterAll(async () => {
    await server?.stop();
    scratch.remove();
  });

  testWarehouse(platform, async () => ({
    address: addressOf(),
    refusedAddress: addressOf({ password: 'wrong' }),
    schema: ['ward'],
    types: {
      text: 'VARCHAR(80)',
      looseText: `VARCHAR(40) COLLATE ${collation}`,
      whole: 'BIGINT',
      timestamp: 'DATETIME',
    },
    failingSql,
    isReadOnly: true,
    run: server.run,
    running,
    async scansOf(task) {
      const before = await rowsRead();
      await task();
      return Math.round(((await rowsRead()) - before) / PEOPLE.length);
    },
    stop() {},
  }));

  test('TLS is on and verified, by signature and by name, unless the address says otherwise', async () => {
    const isEncrypted = async (values) =>
      (await query(addressOf(values), "SHOW STATUS LIKE 'Ssl_cipher'"))[0][1] !== '';
    expect(await isEncrypted()).toBe(true);
    await expect(login(addressOf({ caFile: undefined }))).rejects.toThrow(
      'certificate could not be verified',
    );
    await expect(login(addressOf({ host: 'localhost' }))).rejects.toThrow(
      'certificate could not be verified',
    );
    expect(await isEncrypted({ caFile: undefined, tls: 'no-verify' })).toBe(true);
    expect(await isEncrypted({ tls: 'off' })).toBe(false);
  });

  test('dates with no month or day stay apart', async () => {
    await server.run('CREATE TABLE ward.births (born DATE)');
    await server.run("SET GLOBAL sql_mode = ''");
    await server.run("INSERT INTO ward.births VALUES ('1980-00-00'), ('1981-00-00'), ('0000-00-00')");
    await server.run("SET GLOBAL sql_mode = 'TRADITIONAL'");
    const ranked = 'SELECT born, ROW_NUMBER() OVER (PARTITION BY born) AS place FROM ward.births';
    expect(await query(addressOf(), `SELECT MAX(place) FROM (${ranked}) ranked GROUP BY born`)).toHaveLength(
      3,
    );
  });

  test('its session refuses a statement that would end a transaction', async () => {
    await expect(query(addressOf(), 'CREATE TABLE ward.made (a INT)')).rejects.toThrow(
      'could not run the query (1792)',
    );
  });

  test('the server ends a query by itself, if no cancellation comes', async () => {
    await expect(
      query(addressOf(), 'SELECT MAX(salary) FROM ward.slow', { timeoutMs: 1_500 }),
    ).rejects.toThrow(/\((3024|1969)\)/);
  });

  test('a long cell neither fails the query nor holds the server', async () => {
    await server.run('CREATE TABLE ward.notes (gender CHAR(1), patient_id TEXT, diagnosis LONGTEXT)');
    await server.run(
      "INSERT INTO ward.notes VALUES ('f', CONCAT('a', SPACE(5000), 'b'), REPEAT('has pain, ', 100000))",
    );
    const question = { columns: ['gender'], person: 'patient_id', sensitive: 'diagnosis' };
    const subject = subjectFor('mysql:ward.notes', 'gender, patient_id, diagnosis', question);
    const [proof] = await proveCases([{ subject }], parseAddress(addressOf()), { policy: DEFAULT_POLICY });
    expect(proof).toMatchObject({ measured: true, risk: { minK: 1 } });
  });

  test('a cancelled query ends though the server never answers it', async () => {
    let isSilent = false;
    const proxy = createServer((near) => {
      const [far, isFirst] = [connect(server.port, '127.0.0.1'), !isSilent];
      near.on('error', () => {}).pipe(far);
      far.on('error', () => {}).on('data', (data) => (isFirst && isSilent) || near.write(data));
    }).listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    onTestFinished(() => void proxy.close());
    const cancel = new AbortController();
    const address = addressOf({ port: String(proxy.address().port), tls: 'off' });
    const asked = query(address, 'SELECT SLEEP(600) AS `slow`', { signal: cancel.signal });
    await vi.waitFor(async () => expect(await running()).toBe(1), { timeout: 60_000, interval: 200 });
    isSilent = true;
    cancel.abort();
    await expect(asked).rejects.toThrow('could not be reached');
    await vi.waitFor(async () => expect(await running()).toBe(0), { timeout: 60_000, interval: 200 });
  });

  test('a `prove` that is interrupted cancels its query, and only then ends', async () => {
    const kill = vi.spyOn(process, 'kill').mockReturnValue(true);
    onTestFinished(() => kill.mockRestore());
    const untilRunning = (queries) =>
      vi.waitFor(async () => expect(await running()).toBe(queries), { timeout: 60_000, interval: 200 });
    const subject = subjectFor('mysql:ward.slow', 'salary:number', { columns: ['salary'] });
    const policy = { ...DEFAULT_POLICY, warehouse: { ...DEFAULT_POLICY.warehouse, timeoutSeconds: 3_600 } };
    const proving = proveCases([{ subject }], parseAddress(addressOf()), { policy });
    await untilRunning(1);
    process.emit('SIGHUP', 'SIGHUP');
    expect(kill).not.toHaveBeenCalled();
    await proving;
    expect(kill).toHaveBeenCalledWith(process.pid, 'SIGHUP');
    await untilRunning(0);
  });

  test('a port where nothing listens is a wrong address', async () => {
    await expect(login(addressOf({ port: String(await freePort()) }))).rejects.toThrow(
      'could not be reached (ECONNREFUSED)',
    );
  });
});

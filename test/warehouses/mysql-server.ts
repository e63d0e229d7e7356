// Real MySQL and MariaDB servers, each with TLS, a database `ward`, and a user `reader` who may also write to it.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createConnection } from 'mysql2/promise';
import { condaEnvironment } from '@/scripts/conda-environment';
import { freePort } from '@/scripts/free-port';
import { createCertificate } from '@/scripts/warehouses/certificate';
import { startServer } from '@/scripts/warehouses/server-process';

export const READER = { user: 'reader', password: 'p@ss/word%41 #?' };
const MARIADB = '/usr/sbin/mariadbd';

export const installMysql = () => condaEnvironment('mysql', ['mysql-server=9.6.0']);

export async function startMysql(folder) {
  const mysqld = join(await installMysql(), 'mysqld');
  return start(folder, [mysqld, '--initialize-insecure'], [mysqld, '--mysqlx=OFF', '--skip-log-bin']);
}

/** conda-forge has no MariaDB server. */
export function startMariaDb(folder) {
  if (!existsSync(MARIADB)) throw new Error("Install Debian's mariadb-server-core.");
  const initialize = [
    'mariadb-install-db',
    '--auth-root-authentication-method=normal',
    '--skip-test-db',
    '--force',
  ];
  return start(folder, initialize, [MARIADB, '--performance-schema=ON']);
}

async function start(parent, initialize, serve) {
  const folder = join(parent, 'server');
  mkdirSync(folder);
  const own = [`--datadir=${join(folder, 'data')}`, `--user=${userInfo().username}`];
  const command = ([program, ...options]) => [program, '--no-defaults', ...own, ...options];
  const [program, ...options] = command(initialize);
  await promisify(execFile)(program, options);

  const [port, socketPath] = [await freePort(), join(folder, 'socket')];
  const { caFile } = createCertificate(folder);
  const listening = ['--bind-address=127.0.0.1', `--port=${port}`, `--socket=${socketPath}`];
  const tls = [`--ssl-cert=${caFile}`, `--ssl-key=${join(folder, 'key.pem')}`];
  const server = startServer(folder, command([...serve, ...listening, ...tls]));

  async function run(sql) {
    const root = await createConnection({ socketPath, user: 'root', rowsAsArray: true });
    return (await root.query(sql).finally(() => root.end()))[0];
  }
  await server.until(() => run('CREATE DATABASE ward CHARACTER SET utf8mb4').then(() => true));
  await run(`CREATE USER reader@'127.0.0.1' IDENTIFIED BY '${READER.password}'`);
  await run("GRANT ALL ON ward.* TO reader@'127.0.0.1'");
  return { port, caFile, run, stop: server.stop };
}

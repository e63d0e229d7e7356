import { createPublicKey, pbkdf2Sync, randomBytes } from 'node:crypto';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Trino } from 'trino-client';
import { condaEnvironment } from '../conda-environment';
import { freePort } from '../free-port';
import { type Certificate, createCertificate } from './certificate';
import { QUICK_JAVA, type ServerProcess, startServer } from './server-process';

/** Loading the forty others would double its start. */
const PLUGINS = ['memory', 'tpch', 'password-authenticators'];
const PASSWORD_ROUNDS = 1_000;

export const TRINO_USER = { name: 'analyst', password: 'p@ss/wörd#1' };

export interface TrinoCluster {
  /** Signs in as `TRINO_USER`, over TLS. */
  address: string;
  /** Takes a password or a JWT, which the certificate's key signs. */
  tlsPort: number;
  /** Takes any user's word. */
  plainPort: number;
  certificate: Certificate;
  /** With the client's own iterator, and the right to write. */
  run(sql: string): Promise<unknown[][]>;
  stop(): Promise<void>;
}

/** Spark runs on this Java too. */
export function installTrino(): Promise<string> {
  return condaEnvironment('trino', ['trino-server=434', 'openjdk=17.0.18']);
}

/** A coordinator that does none of the work, and a worker that does it all, with `workerFlags` for its Java. */
export async function startTrinoCluster(folder: string, workerFlags: string[]): Promise<TrinoCluster> {
  const programs = await installTrino();
  const home = join(programs, '..', 'opt', 'trino-server');
  const [plainPort, tlsPort, workerPort] = [await freePort(), await freePort(), await freePort()];
  const certificate = createCertificate(folder);
  const server = `http://127.0.0.1:${plainPort}`;
  const common = {
    'node.environment': 'test',
    'node.bind-ip': '127.0.0.1',
    'node.internal-address': '127.0.0.1',
    'discovery.uri': server,
    'internal-communication.shared-secret': randomBytes(16).toString('hex'),
    'http-server.log.enabled': false,
  };

  const startNode = (name: string, flags: string[], config: object, files: object = {}): ServerProcess => {
    const node = join(folder, name);
    const contents = {
      'etc/config.properties': properties({ ...common, 'node.id': name, ...config }),
      'etc/catalog/clinic.properties': properties({
        'connector.name': 'memory',
        'memory.max-data-per-node': '64GB',
      }),
      'etc/catalog/tpch.properties': properties({ 'connector.name': 'tpch' }),
      ...files,
    };
    for (const [path, text] of Object.entries(contents)) {
      mkdirSync(dirname(join(node, path)), { recursive: true });
      writeFileSync(join(node, path), text);
    }
    mkdirSync(join(node, 'plugin'));
    for (const plugin of PLUGINS) symlinkSync(join(home, 'plugin', plugin), join(node, 'plugin', plugin));
    const always = [
      '-Dconfig=etc/config.properties',
      '-Dfile.encoding=UTF-8',
      '-Djdk.attach.allowAttachSelf=true',
    ];
    const main = ['-cp', join(home, 'lib', '*'), 'io.trino.server.TrinoServer'];
    return startServer(node, [join(programs, 'java'), ...flags, ...always, ...main]);
  };

  const coordinator = startNode(
    'coordinator',
    QUICK_JAVA,
    {
      coordinator: true,
      'node-scheduler.include-coordinator': false,
      'web-ui.enabled': false,
      'http-server.http.port': plainPort,
      'http-server.https.enabled': true,
      'http-server.https.port': tlsPort,
      'http-server.https.keystore.path': 'etc/keystore.pem',
      'http-server.authentication.type': 'PASSWORD,JWT',
      'http-server.authentication.jwt.key-file': 'etc/jwt.pem',
      'http-server.authentication.allow-insecure-over-http': true,
    },
    {
      'etc/keystore.pem': certificate.key + certificate.cert,
      'etc/jwt.pem': createPublicKey(certificate.key).export({ type: 'spki', format: 'pem' }),
      'etc/passwords': passwordLine(),
      'etc/password-authenticator.properties': properties({
        'password-authenticator.name': 'file',
        'file.password-file': 'etc/passwords',
      }),
    },
  );
  const worker = startNode('worker', workerFlags, {
    coordinator: false,
    'http-server.http.port': workerPort,
  });
  const stop = async (): Promise<void> => void (await Promise.all([coordinator.stop(), worker.stop()]));

  const client = Trino.create({ server, extraHeaders: { 'X-Trino-User': 'admin' } });
  const run = async (sql: string): Promise<unknown[][]> => {
    const rows: unknown[][] = [];
    for await (const { data = [], error } of await client.query(sql)) {
      if (error) throw new Error(error.message);
      rows.push(...data);
    }
    return rows;
  };
  const hasStarted = (port: number) => async (): Promise<boolean> =>
    (await (await fetch(`http://127.0.0.1:${port}/v1/info`)).json()).starting === false;
  try {
    await Promise.all([coordinator.until(hasStarted(plainPort)), worker.until(hasStarted(workerPort))]);
    await worker.until(async () => (await run('SELECT COUNT(*) FROM tpch.tiny.region')).length === 1);
  } catch (error) {
    await stop();
    throw error;
  }
  const login = `${TRINO_USER.name}:${encodeURIComponent(TRINO_USER.password)}`;
  const address = `trino://${login}@127.0.0.1:${tlsPort}?caFile=${encodeURIComponent(certificate.caFile)}`;
  return { address, tlsPort, plainPort, certificate, run, stop };
}

function properties(values: object): string {
  return Object.entries(values)
    .map(([key, value]) => `${key}=${value}\n`)
    .join('');
}

/** https://trino.io/docs/current/security/password-file.html */
function passwordLine(): string {
  const salt = randomBytes(16);
  const hash = pbkdf2Sync(TRINO_USER.password, salt, PASSWORD_ROUNDS, 64, 'sha1');
  return `${TRINO_USER.name}:${PASSWORD_ROUNDS}:${salt.toString('hex')}:${hash.toString('hex')}\n`;
}

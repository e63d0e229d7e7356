import pino from 'pino';
import { assistantIn } from '@/server/assistant/environment';
import { SYSTEM } from '@/server/caller';
import { addDemoCatalog } from '@/server/catalogs/manage-catalogs';
import { homeFolder } from '@/server/home';
import { startConsoleServer } from '@/server/http/console-server';
import { startServices } from '@/server/services';
import { loadPolicy } from '../load-policy';
import { warn } from '../terminal';

export interface ServeOptions {
  port: number;
  policy?: string;
  dev?: boolean;
}

export async function runServe({ port, policy, dev = false }: ServeOptions): Promise<void> {
  Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: '1', NODE_ENV: dev ? 'development' : 'production' });
  const { DATABASE_URL, LINEAMENT_SECRET_KEY } = process.env;
  const home = homeFolder();
  // Listening from the start, so that a signal during start-up still closes the database properly.
  const stopRequested = new Promise((done) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, done);
  });

  warn(DATABASE_URL ? 'Using the Postgres at DATABASE_URL.' : `Keeping data in ${home}.`);
  const services = await startServices({
    home,
    databaseUrl: DATABASE_URL,
    secretKey: LINEAMENT_SECRET_KEY,
    policy: await loadPolicy(policy),
    assistant: assistantIn(process.env),
    log: pino(pino.destination(process.stderr.fd)),
  });
  try {
    if (services.isFirstStart) await addDemoCatalog({ ...services, actor: SYSTEM });
    const server = await startConsoleServer(services, { port, isDev: dev });
    process.stdout.write(`Lineament is running at ${server.url}\n`);
    await stopRequested;
    await server.stop();
  } finally {
    await services.stop();
  }
  // Next.js leaves handles open that would keep the process alive.
  process.exit();
}

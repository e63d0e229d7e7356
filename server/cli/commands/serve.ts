import pino from 'pino';
import { assistantIn } from '@/server/assistant/environment';
import { openGate } from '@/server/auth/gate';
import { signInSettingsIn } from '@/server/auth/settings';
import { SYSTEM } from '@/server/caller';
import { addDemoCatalog } from '@/server/catalogs/manage-catalogs';
import { homeFolder } from '@/server/home';
import { startConsoleServer } from '@/server/http/console-server';
import { isLoopback } from '@/server/http/loopback';
import { startServices } from '@/server/services';
import { adminEmail, adminLinkLine } from '../admin-link';
import { loadPolicy } from '../load-policy';
import { warn } from '../terminal';

export interface ServeOptions {
  host: string;
  port: number;
  adminLink?: string;
  policy?: string;
  dev?: boolean;
}

export async function runServe({ host, port, adminLink, policy, dev = false }: ServeOptions): Promise<void> {
  Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: '1', NODE_ENV: dev ? 'development' : 'production' });
  const { DATABASE_URL, LINEAMENT_SECRET_KEY } = process.env;
  const signIn = signInSettingsIn(process.env, host);
  const admin = adminEmail(adminLink, signIn);
  if (signIn?.publicUrl.startsWith('http:') && !isLoopback(new URL(signIn.publicUrl).hostname))
    warn('LINEAMENT_PUBLIC_URL is not https, so passwords cross the network in the clear. Add a TLS proxy.');
  const home = homeFolder();
  // Listening from the start, so that a signal during start-up still closes the database properly.
  const stopRequested = new Promise((done) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, done);
  });

  warn(DATABASE_URL ? 'Using the Postgres at DATABASE_URL.' : `Keeping data in ${home}.`);
  const started = await startServices({
    home,
    databaseUrl: DATABASE_URL,
    secretKey: LINEAMENT_SECRET_KEY,
    policy: await loadPolicy(policy),
    assistant: assistantIn(process.env),
    log: pino(pino.destination(process.stderr.fd)),
  });
  const services = { ...started, publicUrl: signIn?.publicUrl };
  try {
    const gate = await openGate(services, signIn);
    if (services.isFirstStart) await addDemoCatalog({ ...services, actor: SYSTEM });
    const server = await startConsoleServer(services, { host, port, gate, isDev: dev });
    if (signIn) process.stdout.write(`Listening on ${server.url}\n${await adminLinkLine(services, admin)}`);
    process.stdout.write(`Lineament is running at ${signIn?.publicUrl ?? server.url}\n`);
    await stopRequested;
    await server.stop();
  } finally {
    await services.stop();
  }
  // Next.js leaves handles open that would keep the process alive.
  process.exit();
}

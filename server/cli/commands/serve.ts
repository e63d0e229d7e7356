import { startConsoleServer } from '@/server/api/http/console-server';
import { openGate } from '@/server/auth/gate';
import { signInSettingsIn } from '@/server/auth/settings';
import { addDemoCatalog } from '@/server/core/catalogs/manage-catalogs';
import { startServices } from '@/server/jobs/start-services';
import { SYSTEM } from '@/server/platform/actors';
import { isLoopback } from '@/server/platform/http/loopback';
import { adminEmail, adminLinkLine } from '../admin-link';
import { type ProcessOptions, settingsOfProcess, untilStopSignal } from '../process-settings';
import { tuneForScans } from '../quick-start';

export interface ServeOptions extends ProcessOptions {
  host: string;
  port: number;
  adminLink?: string;
  dev?: boolean;
}

export async function runServe({
  host,
  port,
  adminLink,
  dev = false,
  ...options
}: ServeOptions): Promise<void> {
  Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: '1', NODE_ENV: dev ? 'development' : 'production' });
  const signIn = signInSettingsIn(process.env, host);
  const admin = adminEmail(adminLink, signIn);
  const stopRequested = untilStopSignal();
  tuneForScans();
  const services = await startServices(await settingsOfProcess(options));
  try {
    if (signIn?.publicUrl.startsWith('http:') && !isLoopback(new URL(signIn.publicUrl).hostname))
      services.log.warn('LINEAMENT_PUBLIC_URL is not https, so passwords cross the network in the clear');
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

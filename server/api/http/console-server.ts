import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { LineamentError } from '@/engine/base/errors';
import type { Gate } from '@/server/auth/gate';
import type { Services } from '@/server/core/caller';
import { drainer } from '@/server/jobs/drain';
import { PACKAGE_ROOT } from '@/server/platform/package-root';
import { refusalOf } from './guard';
import { createRequestHandler } from './handle-request';

export interface ConsoleServer {
  /** Where it listens, which behind a proxy is not where people reach it. */
  url: string;
  stop(): Promise<void>;
}

interface ListenOptions {
  host: string;
  port: number;
}

export async function startConsoleServer(
  services: Services,
  { gate, isDev, ...address }: ListenOptions & { gate: Gate; isDev: boolean },
): Promise<ConsoleServer> {
  // No limit on a request's time: a large export takes minutes to upload.
  const server = createServer({ requestTimeout: 0 });
  const drain = drainer(server);
  const { default: next } = await import('next');
  // Next.js would take upgrades straight from the server that it is given, past every check.
  const upgrades = createServer();
  const pages = next({ dev: isDev, dir: PACKAGE_ROOT, hostname: '127.0.0.1', httpServer: upgrades });
  await pages.prepare();
  server.on(
    'request',
    createRequestHandler({ services, gate, isDev, renderPage: pages.getRequestHandler() }),
  );
  // Only live reloading needs one. With no listener, a request to upgrade is answered like any other.
  if (isDev) {
    server.on('upgrade', async (request, socket, head) => {
      socket.on('error', () => {});
      const isAdmitted = await gate.admits(request.socket).catch(() => false);
      if (!isAdmitted || refusalOf(request.headers, services.publicUrl)) socket.destroy();
      else upgrades.emit('upgrade', request, socket, head);
    });
  }

  const port = await listen(server, address);
  return {
    url: `http://${isIPv6(address.host) ? `[${address.host}]` : address.host}:${port}`,
    async stop() {
      await drain();
      await pages.close();
    },
  };
}

async function listen(server: Server, { host, port }: ListenOptions): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'EADDRNOTAVAIL' || code === 'EAFNOSUPPORT' || syscall === 'getaddrinfo')
      throw new LineamentError('bad-input', `${host} is no address of this machine. Choose one with --host.`);
    if (code !== 'EADDRINUSE' && code !== 'EACCES') throw error;
    throw new LineamentError(
      'conflict',
      `Port ${port} is ${code === 'EACCES' ? 'not allowed' : 'in use'}. Choose another with --port.`,
    );
  }
}

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LineamentError } from '@/engine/errors';
import { LOCAL_USER, type Services } from '@/server/caller';
import { isWorkerAsset, serveWorkerAsset } from '@/server/measure/worker-assets';
import { PACKAGE_ROOT } from '@/server/package-root';
import { UNEXPECTED } from '@/server/trpc/trpc';
import { handleApi, sendJson } from './api';
import { refusalOf } from './guard';
import { contentSecurityPolicy, SECURITY_HEADERS } from './security-headers';

const HOST = '127.0.0.1';

export interface ConsoleServer {
  url: string;
  stop(): Promise<void>;
}

export async function startConsoleServer(
  services: Services,
  { port, isDev }: { port: number; isDev: boolean },
): Promise<ConsoleServer> {
  // No limit on a request's time: a large export takes minutes to upload.
  const server = createServer({ requestTimeout: 0 });
  const { default: next } = await import('next');
  const pages = next({ dev: isDev, dir: PACKAGE_ROOT, hostname: HOST, httpServer: server });
  await pages.prepare();
  const renderPage = pages.getRequestHandler();

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const nonce = randomBytes(16).toString('base64');
    const policy = contentSecurityPolicy(nonce, isDev);
    for (const [name, value] of Object.entries({ ...SECURITY_HEADERS, 'content-security-policy': policy }))
      response.setHeader(name, value);

    const refusal = refusalOf(request.headers);
    if (refusal) return sendJson(response, 403, { error: refusal });
    if (!request.url?.startsWith('/')) return sendJson(response, 400, { error: 'The request has no path.' });
    const url = new URL(`http://${HOST}${request.url}`);
    if (url.pathname.startsWith('/api/'))
      return handleApi({ ...services, actor: LOCAL_USER }, url, request, response);
    if (isWorkerAsset(url.pathname)) return serveWorkerAsset(url.pathname, request, response);
    // Next.js takes the nonce for its own scripts from the request's policy.
    Object.assign(request.headers, { 'content-security-policy': policy, 'x-nonce': nonce });
    return renderPage(request, response);
  }

  server.on('request', (request, response) => {
    handle(request, response).catch((error: unknown) => {
      if (!request.readableAborted) services.log.error({ err: error }, 'A request failed');
      if (response.headersSent) response.destroy();
      else sendJson(response, 500, { error: UNEXPECTED });
    });
  });

  return {
    url: `http://${HOST}:${await listen(server, port)}`,
    async stop() {
      server.close();
      server.closeAllConnections();
      await pages.close();
    },
  };
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, HOST), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'EADDRINUSE' && code !== 'EACCES') throw error;
    throw new LineamentError(
      'conflict',
      `Port ${port} is ${code === 'EACCES' ? 'not allowed' : 'in use'}. Choose another with --port.`,
    );
  }
}

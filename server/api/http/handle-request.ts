import type { RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono, type MiddlewareHandler } from 'hono';
import { LineamentError } from '@/engine/base/errors';
import { version } from '@/package.json';
import type { Gate } from '@/server/auth/gate';
import { type ApiEnv, isPermissionCheckNext } from '@/server/auth/route';
import type { Services } from '@/server/core/caller';
import { clientAddress } from '@/server/platform/http/client-address';
import { createRateLimit } from '@/server/platform/http/limits';
import { apiRoutes } from './api-routes';
import { errorResponse } from './error-response';
import { guard } from './guard';
import { pageRoutes, type RenderPage, renderPages } from './pages';
import { securityHeaders } from './security-headers';

interface AppOptions {
  services: Services;
  gate: Gate;
  renderPage: RenderPage;
  isDev: boolean;
}

/** Every request passes here: the guard, then who is asking, then whether they may. */
export function createApp({ services, gate, renderPage, isDev }: AppOptions): Hono<ApiEnv> {
  // Hono would decode the path, which tRPC and Next.js do not.
  return new Hono<ApiEnv>({ getPath: ({ url }) => new URL(url).pathname })
    .onError(errorResponse(services.log))
    .use(renderPages(renderPage), securityHeaders(isDev), guard(gate, services.publicUrl))
    .use('/api/*', async (c, next) => {
      await next();
      c.header('cache-control', 'no-store');
    })
    .get('/api/health', async (c) => {
      await services.db.$queryRaw`SELECT 1`;
      return c.json({ status: 'ok', version });
    })
    .use('/api/*', identifyCaller(services, gate))
    .route('/api', apiRoutes)
    .route('/api/auth', gate.routes)
    .route('/', pageRoutes(gate));
}

function identifyCaller(services: Services, gate: Gate): MiddlewareHandler<ApiEnv> {
  const { publicUrl } = services;
  const spendCall = createRateLimit();
  return async (c, next) => {
    if (!isPermissionCheckNext(c)) throw new LineamentError('not-found', 'There is no such API route.');
    const { incoming } = c.env;
    const { actor, session } = await gate.identify(incoming.headers);
    // The local user shares the console with nobody.
    if (session.hasSignIn) spendCall(actor.role ? actor.name : clientAddress(incoming, publicUrl));
    c.set('caller', { ...services, actor, consoleUrl: publicUrl ?? `http://${incoming.headers.host}` });
    c.set('session', session);
    await next();
  };
}

export function createRequestHandler(options: AppOptions): RequestListener {
  const listener = getRequestListener(createApp(options).fetch, {
    // Next.js shares this process, and needs the real Request and Response.
    overrideGlobalObjects: false,
    // It would hang up on a client that is still sending, which then never reads why it was refused.
    autoCleanupIncoming: false,
  });
  return (request, response) => {
    if (request.url?.startsWith('/')) {
      // Given a whole URL, the adapter leaves the Host header to the guard.
      request.url = new URL(`http://localhost${request.url}`).href;
      return listener(request, response);
    }
    response.writeHead(400, { 'content-type': 'application/json' });
    return response.end(JSON.stringify({ error: 'The request has no path.' }));
  };
}

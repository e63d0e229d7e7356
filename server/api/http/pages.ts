import type { IncomingMessage, ServerResponse } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import type { Gate, SessionView } from '@/server/auth/gate';
import { may } from '@/server/platform/authorize';
import { serveWorkerAsset } from './worker-assets';

const OPEN_PAGES = ['/sign-in', '/join'];
const OPEN_FILES = /^\/(_next\/static\/|icon\.svg$)/;

export type RenderPage = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

interface PageEnv {
  Bindings: HttpBindings;
  Variables: { session?: SessionView; isForNext?: true };
}

export function pageRoutes(gate: Gate): Hono<PageEnv> {
  return new Hono<PageEnv>()
    .use(async (c, next) => {
      if (OPEN_FILES.test(c.req.path)) return next();
      const { actor, session } = await gate.identify(c.env.incoming.headers);
      c.set('session', session);
      return may(actor, 'account') || OPEN_PAGES.includes(c.req.path) ? next() : redirectToSignIn(c);
    })
    .get('/measure/worker.js', serveWorkerAsset('text/javascript'))
    .get('/measure/duckdb.wasm', serveWorkerAsset('application/wasm'))
    .all('*', (c) => {
      c.set('isForNext', true);
      return c.body(null);
    });
}

/** Next.js writes its own response, so it runs after all other middleware, with the headers that they set. */
export function renderPages(renderPage: RenderPage): MiddlewareHandler<PageEnv> {
  return async (c, next) => {
    await next();
    if (!c.var.isForNext) return;
    const { incoming, outgoing } = c.env;
    const { session, secureHeadersNonce } = c.var;
    incoming.url = c.req.path + new URL(c.req.url).search;
    Object.assign(incoming.headers, {
      // Next.js takes the nonce for its own scripts from the request's policy.
      'content-security-policy': c.res.headers.get('content-security-policy'),
      'x-nonce': secureHeadersNonce,
      'x-session': session ? encodeURIComponent(JSON.stringify(session)) : '',
    });
    await renderPage(incoming, outgoing.setHeaders(c.res.headers));
    c.res = RESPONSE_ALREADY_SENT;
  };
}

function redirectToSignIn(c: Context): Response {
  c.header('cache-control', 'no-store');
  // The router would follow a redirect inside a page that still holds the old session. Refused, it loads the page anew.
  if (c.req.header('rsc')) return c.body(null, 401);
  const { pathname, search } = new URL(c.req.url);
  const next = pathname + search;
  return c.redirect(next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`, 303);
}

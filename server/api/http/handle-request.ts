import { randomBytes } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { LineamentError } from '@/engine/base/errors';
import { version } from '@/package.json';
import type { Gate } from '@/server/auth/gate';
import { findRoute } from '@/server/auth/route';
import type { Services } from '@/server/core/caller';
import { isWorkerAsset, serveWorkerAsset } from '@/server/measure/worker-assets';
import { authorize, may } from '@/server/platform/authorize';
import { inDiskTerms } from '@/server/platform/file-errors';
import { clientAddress } from '@/server/platform/http/client-address';
import { sendJson } from '@/server/platform/http/json';
import { createRateLimit } from '@/server/platform/http/limits';
import { contentSecurityPolicy, SECURITY_HEADERS } from '@/server/platform/http/security-headers';
import { API_ROUTES } from './api';
import { refusalOf } from './guard';
import { sendError } from './send-error';

const OPEN_PAGES = ['/sign-in', '/join'];
const OPEN_FILES = /^\/(_next\/static\/|icon\.svg$)/;
const OTHER_ACCOUNT =
  'This console has no sign-in, so it answers only the account that started it. To share it, set LINEAMENT_PUBLIC_URL.';

interface Parts {
  services: Services;
  gate: Gate;
  renderPage(request: IncomingMessage, response: ServerResponse): Promise<void>;
  isDev: boolean;
}

/** Every request passes here: the guard, then who is asking, then whether they may. */
export function createRequestHandler({ services, gate, renderPage, isDev }: Parts): RequestListener {
  const routes = [...API_ROUTES, ...gate.routes];
  const { publicUrl } = services;
  const spendCall = createRateLimit();

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const nonce = randomBytes(16).toString('base64');
    const policy = contentSecurityPolicy(nonce, isDev);
    for (const [name, value] of Object.entries({ ...SECURITY_HEADERS, 'content-security-policy': policy }))
      response.setHeader(name, value);
    if (!(await gate.admits(request.socket))) throw new LineamentError('forbidden', OTHER_ACCOUNT);
    if (!request.url?.startsWith('/')) throw new LineamentError('bad-input', 'The request has no path.');
    const url = new URL(`http://localhost${request.url}`);
    const isHealthCheck = url.pathname === '/api/health' && /^(GET|HEAD)$/.test(request.method ?? '');

    // A load balancer asks by the machine's own address.
    const refusal = isHealthCheck && publicUrl ? null : refusalOf(request.headers, publicUrl);
    if (refusal) throw new LineamentError('forbidden', refusal);
    if (url.pathname.startsWith('/api/')) {
      response.setHeader('cache-control', 'no-store');
      return isHealthCheck ? answerHealth(response) : answerApi(url, request, response);
    }

    // Next.js takes the nonce for its own scripts from the request's policy.
    Object.assign(request.headers, { 'content-security-policy': policy, 'x-nonce': nonce, 'x-session': '' });
    if (OPEN_FILES.test(url.pathname)) return renderPage(request, response);
    const { actor, session } = await gate.identify(request.headers);
    if (!may(actor, 'account') && !OPEN_PAGES.includes(url.pathname)) return sendToSignIn(url, response);
    if (isWorkerAsset(url.pathname)) return serveWorkerAsset(url.pathname, request, response);
    request.headers['x-session'] = encodeURIComponent(JSON.stringify(session));
    return renderPage(request, response);
  }

  async function answerHealth(response: ServerResponse): Promise<void> {
    await services.db.$queryRaw`SELECT 1`;
    sendJson(response, 200, { status: 'ok', version });
  }

  async function answerApi(url: URL, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const found = findRoute(routes, request.method, url.pathname);
    if (!found) throw new LineamentError('not-found', 'There is no such API route.');
    const { route, wildcard } = found;
    const { actor, session } = await gate.identify(request.headers);
    // The local user shares the console with nobody.
    if (session.hasSignIn) spendCall(actor.role ? actor.name : clientAddress(request, publicUrl));
    if (route.needs !== 'nothing' && route.needs !== 'what its procedure needs')
      authorize(actor, route.needs);
    const caller = { ...services, actor, consoleUrl: publicUrl ?? `http://${request.headers.host}` };
    await route.answer({ caller, session, url, wildcard, request, response });
  }

  return (request, response) => {
    handle(request, response).catch((thrown: unknown) => {
      const error = inDiskTerms(thrown);
      if (!(error instanceof LineamentError || request.readableAborted))
        services.log.error({ err: error }, 'A request failed');
      if (response.headersSent) response.destroy();
      else sendError(request, response, error);
    });
  };
}

function sendToSignIn({ pathname, searchParams }: URL, response: ServerResponse): void {
  // Next.js marks its own fetches of a page with this.
  searchParams.delete('_rsc');
  const next = searchParams.size > 0 ? `${pathname}?${searchParams}` : pathname;
  const location = next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`;
  response.writeHead(303, { location, 'cache-control': 'no-store' }).end();
}

import type { IncomingHttpHeaders } from 'node:http';
import type { MiddlewareHandler } from 'hono';
import { LineamentError } from '@/engine/base/errors';
import type { Gate } from '@/server/auth/gate';
import type { ApiEnv } from '@/server/auth/route';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
const DOT_SEGMENT = /\/\.\.?(\/|$)/;
const OTHER_ACCOUNT =
  'This console has no sign-in, so it answers only the account that started it. To share it, set LINEAMENT_PUBLIC_URL.';

export function guard(gate: Gate, publicUrl: string | undefined): MiddlewareHandler<ApiEnv> {
  return async ({ req: { method, path }, env: { incoming } }, next) => {
    if (!(await gate.admits(incoming.socket))) throw new LineamentError('forbidden', OTHER_ACCOUNT);
    // A load balancer asks by the machine's own address.
    const isHealthCheck = path === '/api/health' && (method === 'GET' || method === 'HEAD');
    const refusal = isHealthCheck && publicUrl ? null : refusalOf(incoming.headers, publicUrl);
    if (refusal) throw new LineamentError('forbidden', refusal);
    // Node 20's URL leaves those of /a/.b/../c in place, and Next.js might resolve them.
    if (DOT_SEGMENT.test(path))
      throw new LineamentError('bad-input', 'A path may not hold . or .. as a segment.');
    await next();
  };
}

/**
 * The console must not answer a web page from elsewhere: neither one that points its own name at
 * this machine, nor one that posts to it. Returns why a request is refused.
 */
export function refusalOf(headers: IncomingHttpHeaders, publicUrl: string | undefined): string | null {
  const { host = '', origin, 'sec-fetch-site': site, 'sec-fetch-mode': mode } = headers;
  // A proxy on this machine may put its upstream's address in the place of the public one.
  if (!LOOPBACK_HOST.test(host) && !isHostOf(host, publicUrl))
    return `This console answers only as ${publicUrl ?? '127.0.0.1 or localhost'}.`;
  if (!publicUrl && (headers.forwarded || headers['x-forwarded-for']))
    return 'This console has no sign-in, so it does not answer through a proxy. Set LINEAMENT_PUBLIC_URL.';

  const ownOrigin = publicUrl ?? `http://${host.toLowerCase()}`;
  const isForeignOrigin = origin !== undefined && origin.toLowerCase() !== ownOrigin;
  // A link from another site may open a page, but that site may not load anything itself.
  const isForeignLoad = (site === 'cross-site' || site === 'same-site') && mode !== 'navigate';
  return isForeignOrigin || isForeignLoad
    ? `This console answers only its own pages, at ${ownOrigin}.`
    : null;
}

/** A proxy may add the scheme's own port, or drop any other. */
function isHostOf(host: string, publicUrl: string | undefined): boolean {
  if (!publicUrl) return false;
  const { protocol, hostname, port } = new URL(publicUrl);
  const usualPort = protocol === 'https:' ? 443 : 80;
  return [hostname, `${hostname}:${port || usualPort}`].includes(host.toLowerCase());
}

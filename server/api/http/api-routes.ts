import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
import { type Context, Hono } from 'hono';
import { appRouter } from '@/server/api/trpc/app-router';
import { type ApiEnv, needs } from '@/server/auth/route';
import { receiveUpload } from '@/server/core/catalogs/receive-upload';
import { exportPolicy } from '@/server/core/policy/share-policy';
import { storable } from '@/server/platform/db/storable';
import { bodyWithin, CALL_LIMIT, requireShallow, UPLOAD_LIMIT } from '@/server/platform/http/limits';
import { downloadAudit } from './download-audit';

const MAX_FILE_NAME_LENGTH = 255;

/** These bypass Next.js, which would buffer an upload and bundle the services a second time. */
export const apiRoutes = new Hono<ApiEnv>()
  .on(['GET', 'POST'], '/trpc/:procedure', needs('what its procedure needs'), callProcedure)
  .get('/session', needs('nothing'), (c) => c.json(c.var.session))
  .post('/uploads', needs('scan'), async (c) => {
    const name = storable((c.req.query('name') || 'upload.json').slice(0, MAX_FILE_NAME_LENGTH));
    const body = Readable.from(bodyWithin(c.env.incoming, UPLOAD_LIMIT));
    return c.json({ id: await receiveUpload(c.var.caller, { name, body }) }, 201);
  })
  .get('/catalogs/:catalogId/policy', needs('policy'), async (c) => {
    const policy = await exportPolicy(c.var.caller, { catalogId: storable(c.req.param('catalogId')) });
    return c.body(policy, 200, { 'content-type': 'application/yaml; charset=utf-8' });
  })
  .get('/catalogs/:catalogId/audit', needs('read'), downloadAudit);

async function callProcedure(c: Context<ApiEnv>): Promise<Response> {
  const rawBody = await buffer(bodyWithin(c.env.incoming, CALL_LIMIT));
  requireShallow(rawBody.toString());
  requireShallow(new URL(c.req.url).searchParams.get('input') ?? '');
  // Hono's adapter takes a body that has already been read from here.
  Object.assign(c.env.incoming, { rawBody });
  return fetchRequestHandler({
    endpoint: '/api/trpc',
    req: c.req.raw,
    router: appRouter,
    createContext: () => c.var.caller,
    // A batch would count as one call against the rate limit.
    allowBatching: false,
    // Lists of URNs outgrow a URL, so the browser posts its queries.
    allowMethodOverride: true,
  });
}

import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { nodeHTTPRequestHandler } from '@trpc/server/adapters/node-http';
import { appRouter } from '@/server/api/trpc/app-router';
import type { Exchange, Route } from '@/server/auth/route';
import { receiveUpload } from '@/server/core/catalogs/receive-upload';
import { exportPolicy } from '@/server/core/policy/share-policy';
import { storable } from '@/server/platform/db/storable';
import { sendJson } from '@/server/platform/http/json';
import { bodyWithin, CALL_LIMIT, requireShallow, UPLOAD_LIMIT } from '@/server/platform/http/limits';

const MAX_FILE_NAME_LENGTH = 255;

/** These bypass Next.js, which would buffer an upload and bundle the services a second time. */
export const API_ROUTES: readonly Route[] = [
  { method: 'GET', path: '/api/trpc/*', needs: 'what its procedure needs', answer: callProcedure },
  { method: 'POST', path: '/api/trpc/*', needs: 'what its procedure needs', answer: callProcedure },
  {
    method: 'GET',
    path: '/api/session',
    needs: 'nothing',
    answer: ({ response, session }) => sendJson(response, 200, session),
  },
  {
    method: 'POST',
    path: '/api/uploads',
    needs: 'scan',
    async answer({ caller, url, request, response }) {
      const name = storable((url.searchParams.get('name') || 'upload.json').slice(0, MAX_FILE_NAME_LENGTH));
      const body = Readable.from(bodyWithin(request, UPLOAD_LIMIT));
      sendJson(response, 201, { id: await receiveUpload(caller, { name, body }) });
    },
  },
  {
    method: 'GET',
    path: '/api/catalogs/*/policy',
    needs: 'policy',
    async answer({ caller, wildcard: catalogId, response }) {
      const policy = await exportPolicy(caller, { catalogId });
      response.writeHead(200, { 'content-type': 'application/yaml; charset=utf-8' }).end(policy);
    },
  },
];

async function callProcedure({ caller, url, wildcard, request, response }: Exchange): Promise<void> {
  const body = await text(bodyWithin(request, CALL_LIMIT));
  requireShallow(body);
  requireShallow(url.searchParams.get('input') ?? '');
  await nodeHTTPRequestHandler({
    req: Object.assign(request, { body }),
    res: response,
    router: appRouter,
    path: wildcard,
    createContext: () => caller,
    // A batch would count as one call against the rate limit.
    allowBatching: false,
    // Lists of URNs outgrow a URL, so the browser posts its queries.
    allowMethodOverride: true,
  });
}

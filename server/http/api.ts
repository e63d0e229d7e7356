import type { IncomingMessage, ServerResponse } from 'node:http';
import { nodeHTTPRequestHandler } from '@trpc/server/adapters/node-http';
import { version } from '@/package.json';
import type { Caller } from '@/server/caller';
import { receiveUpload } from '@/server/catalogs/receive-upload';
import { storable } from '@/server/db/storable';
import { appRouter } from '@/server/trpc/app-router';

const TRPC_PATH = '/api/trpc/';
const MOST_CALL_BYTES = 4 * 2 ** 20;
const LONGEST_FILE_NAME = 255;

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** Everything under /api. It bypasses Next.js, which would buffer an upload and bundle the services a second time. */
export async function handleApi(
  caller: Caller,
  url: URL,
  req: IncomingMessage,
  res: ServerResponse,
): Promise<void> {
  res.setHeader('cache-control', 'no-store');
  const route = `${req.method} ${url.pathname}`;
  if (url.pathname.startsWith(TRPC_PATH)) {
    await nodeHTTPRequestHandler({
      req,
      res,
      router: appRouter,
      path: url.pathname.slice(TRPC_PATH.length),
      createContext: () => ({ ...caller, consoleUrl: `http://${req.headers.host}` }),
      maxBodySize: MOST_CALL_BYTES,
      // Lists of URNs outgrow a URL, so the browser posts its queries.
      allowMethodOverride: true,
    });
  } else if (route === 'GET /api/health' || route === 'HEAD /api/health') {
    await caller.db.$queryRaw`SELECT 1`;
    sendJson(res, 200, { status: 'ok', version });
  } else if (route === 'POST /api/uploads') {
    const name = storable((url.searchParams.get('name') || 'upload.json').slice(0, LONGEST_FILE_NAME));
    sendJson(res, 201, { id: await receiveUpload(caller, { name, body: req }) });
  } else {
    sendJson(res, 404, { error: 'There is no such API route.' });
  }
}

import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SEALED_WORKER_POLICY } from '@/server/platform/http/security-headers';
import { PACKAGE_ROOT } from '@/server/platform/package-root';

const CONTENT_TYPES = new Map([
  ['/measure/worker.js', 'text/javascript'],
  ['/measure/duckdb.wasm', 'application/wasm'],
]);

export function isWorkerAsset(path: string): boolean {
  return CONTENT_TYPES.has(path);
}

/** Not from `public/`, so that no other spelling of its address can serve the worker without its policy. */
export async function serveWorkerAsset(
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const file = join(PACKAGE_ROOT, 'dist', 'browser', basename(path));
  const { size, ctimeMs } = await stat(file);
  const etag = `"${size}-${ctimeMs}"`;
  const isCached = request.headers['if-none-match'] === etag;
  response.writeHead(isCached ? 304 : 200, {
    'content-security-policy': SEALED_WORKER_POLICY,
    'content-type': CONTENT_TYPES.get(path),
    'content-length': size,
    'cache-control': 'no-cache',
    etag,
  });
  if (isCached || request.method === 'HEAD') response.end();
  else await pipeline(createReadStream(file), response);
}

import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ReadableStream } from 'node:stream/web';
import type { Handler } from 'hono';
import { PACKAGE_ROOT } from '@/server/platform/package-root';

/** A worker obeys the policy of its own script. This one can reach no address, not even the console's. */
const WORKER_POLICY = "default-src 'none'; script-src 'wasm-unsafe-eval'; connect-src blob:";

/** Not from `public/`, so that no other spelling of its address can serve the worker without its policy. */
export function serveWorkerAsset(contentType: string): Handler {
  return async (c) => {
    const file = join(PACKAGE_ROOT, 'dist', 'browser', basename(c.req.path));
    const { size, ctimeMs } = await stat(file);
    const etag = `"${size}-${ctimeMs}"`;
    const isCached = c.req.header('if-none-match') === etag;
    const body = isCached || c.req.method === 'HEAD' ? null : ReadableStream.from(createReadStream(file));
    return c.newResponse(body as globalThis.ReadableStream | null, isCached ? 304 : 200, {
      'content-security-policy': WORKER_POLICY,
      'content-type': contentType,
      'content-length': String(size),
      'cache-control': 'no-cache',
      etag,
    });
  };
}

import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { TRPCError } from '@trpc/server';
import { getHTTPStatusCodeFromError } from '@trpc/server/http';
import { TRPC_ERROR_CODES_BY_KEY } from '@trpc/server/rpc';
import type { ErrorHandler } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Logger } from 'pino';
import { LineamentError } from '@/engine/base/errors';
import { explained, UNEXPECTED } from '@/server/api/trpc/trpc';
import type { ApiEnv } from '@/server/auth/route';
import { inDiskTerms } from '@/server/platform/file-errors';

/** An error that the user can fix keeps its message. Under /api/trpc it takes the shape that tRPC's client reads. */
export function errorResponse(log: Logger): ErrorHandler<ApiEnv> {
  return (thrown, c) => {
    const { incoming, outgoing } = c.env;
    const cause = inDiskTerms(thrown);
    const isExpected = cause instanceof LineamentError;
    if (!isExpected && !incoming.readableAborted) log.error({ err: cause }, 'A request failed');
    if (outgoing.headersSent) {
      outgoing.destroy();
      return RESPONSE_ALREADY_SENT;
    }
    const error = isExpected
      ? explained(cause)
      : new TRPCError({ code: 'INTERNAL_SERVER_ERROR', message: UNEXPECTED });
    const { code, message } = error;
    const httpStatus = getHTTPStatusCodeFromError(error) as ContentfulStatusCode;
    if (code === 'TOO_MANY_REQUESTS' && !c.req.path.startsWith('/api/auth/')) c.header('retry-after', '1');
    // A client that is still sending may not read the answer until it has finished.
    incoming.resume();
    const shape = { message, code: TRPC_ERROR_CODES_BY_KEY[code], data: { code, httpStatus } };
    return c.json({ error: c.req.path.startsWith('/api/trpc/') ? shape : message }, httpStatus);
  };
}

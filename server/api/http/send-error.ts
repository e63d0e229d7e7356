import type { IncomingMessage, ServerResponse } from 'node:http';
import { TRPCError } from '@trpc/server';
import { getHTTPStatusCodeFromError } from '@trpc/server/http';
import { TRPC_ERROR_CODES_BY_KEY } from '@trpc/server/rpc';
import { LineamentError } from '@/engine/base/errors';
import { explained, UNEXPECTED } from '@/server/api/trpc/trpc';
import { sendJson } from '@/server/platform/http/json';

/** An error that the user can fix keeps its message. Under /api/trpc it takes the shape that tRPC's client reads. */
export function sendError(request: IncomingMessage, response: ServerResponse, cause: unknown): void {
  const error =
    cause instanceof LineamentError
      ? explained(cause)
      : new TRPCError({ code: 'INTERNAL_SERVER_ERROR', message: UNEXPECTED });
  const { code, message } = error;
  const httpStatus = getHTTPStatusCodeFromError(error);
  if (code === 'TOO_MANY_REQUESTS' && !request.url?.startsWith('/api/auth/'))
    response.setHeader('retry-after', 1);
  // A client that is still sending may not read the answer until it has finished.
  request.resume();
  sendJson(response, httpStatus, {
    error: request.url?.startsWith('/api/trpc/')
      ? { message, code: TRPC_ERROR_CODES_BY_KEY[code], data: { code, httpStatus } }
      : message,
  });
}

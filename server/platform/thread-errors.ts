import { isRecord } from '@/engine/base/collections';
import { type ErrorCode, LineamentError } from '@/engine/base/errors';

// An error loses its class between threads, and keeps only its message and its cause.

export function packError(error: unknown): never {
  throw error instanceof LineamentError
    ? new Error(error.message, { cause: { lineament: error.code } })
    : error;
}

export function unpackError(error: unknown): never {
  const code = error instanceof Error && isRecord(error.cause) ? error.cause.lineament : undefined;
  throw code && error instanceof Error ? new LineamentError(code as ErrorCode, error.message) : error;
}

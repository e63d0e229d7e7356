import { createTRPCClient, httpLink, TRPCClientError } from '@trpc/client';
import { createTRPCContext } from '@trpc/tanstack-react-query';
import { messageOf } from '@/engine/base/errors';
import type { AppRouter } from '@/server/api/trpc/app-router';
import { joinRepeats } from './join-repeats';

export const { TRPCProvider, useTRPC } = createTRPCContext<AppRouter>();

export const api = createTRPCClient<AppRouter>({
  links: [joinRepeats, httpLink({ url: '/api/trpc', methodOverride: 'POST' })],
});

export const NO_ANSWER = 'The console is not answering. Is it still running?';

export function isConnectionError(error: unknown): boolean {
  return error instanceof TRPCClientError && !error.data;
}

/** The person's role does not allow it. */
export function isForbidden(error: unknown): boolean {
  return error instanceof TRPCClientError && error.data?.code === 'FORBIDDEN';
}

export function isSignedOut(error: unknown): boolean {
  return error instanceof TRPCClientError && error.data?.code === 'UNAUTHORIZED';
}

/** The page acted on something that has changed since it was read. */
export function isConflict(error: unknown): boolean {
  return error instanceof TRPCClientError && error.data?.code === 'CONFLICT';
}

export function explainError(error: unknown): string {
  return isConnectionError(error) ? NO_ANSWER : messageOf(error);
}

/** For a mutation whose form shows the error itself. */
export const INLINE_ERROR = { meta: { isErrorInline: true } };

import type { TRPCLink } from '@trpc/client';
import { share, tap } from '@trpc/server/observable';
import type { AppRouter } from '@/server/api/trpc/app-router';

/**
 * A mutation that repeats the last one, while that is on its way, is not sent: it gets the same answer.
 * Disabling a button is not enough, since a second Enter can come before the page is drawn again.
 */
export const joinRepeats: TRPCLink<AppRouter> = () => {
  let last: { request: string; answer: ReturnType<ReturnType<TRPCLink<AppRouter>>> } | undefined;
  return ({ op, next }) => {
    if (op.type !== 'mutation') return next(op);
    const request = JSON.stringify([op.path, op.input]);
    if (last?.request === request) return last.answer;

    const forget = (): void => {
      if (last === sent) last = undefined;
    };
    const sent = { request, answer: next(op).pipe(tap({ next: forget, error: forget }), share()) };
    last = sent;
    return sent.answer;
  };
};

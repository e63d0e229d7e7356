import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Permission } from '@/engine/base/permissions';
import type { Caller } from '@/server/core/caller';
import type { SessionView } from './gate';

export interface Exchange {
  caller: Caller;
  session: SessionView;
  url: URL;
  /** What the `*` in the route's path stands for. */
  wildcard: string;
  request: IncomingMessage;
  response: ServerResponse;
}

export interface Route {
  method: 'GET' | 'POST';
  /** A `*` stands for one segment. */
  path: string;
  needs: Permission | 'nothing' | 'what its procedure needs';
  answer(exchange: Exchange): Promise<void> | void;
}

export function findRoute(
  routes: readonly Route[],
  method: string | undefined,
  pathname: string,
): { route: Route; wildcard: string } | null {
  const segments = pathname.split('/');
  const route = routes.find(({ method: own, path }) => {
    const parts = path.split('/');
    const fits = parts.every((part, index) => part === '*' || part === segments[index]);
    return own === (method === 'HEAD' ? 'GET' : method) && parts.length === segments.length && fits;
  });
  return route ? { route, wildcard: segments[route.path.split('/').indexOf('*')] ?? '' } : null;
}

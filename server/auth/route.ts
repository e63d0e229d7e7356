import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { matchedRoutes } from 'hono/route';
import type { Permission } from '@/engine/base/permissions';
import type { Caller } from '@/server/core/caller';
import { authorize } from '@/server/platform/authorize';
import type { SessionView } from './gate';

export interface ApiEnv {
  Bindings: HttpBindings;
  Variables: { caller: Caller; session: SessionView };
}

const permissionChecks = new WeakSet<MiddlewareHandler>();

/** The first handler of every API route. A route that starts with any other cannot be reached. */
export function needs(
  permission: Permission | 'nothing' | 'what its procedure needs',
): MiddlewareHandler<ApiEnv> {
  const check: MiddlewareHandler<ApiEnv> = (c, next) => {
    if (permission !== 'nothing' && permission !== 'what its procedure needs')
      authorize(c.var.caller.actor, permission);
    return next();
  };
  permissionChecks.add(check);
  return check;
}

export function isPermissionCheckNext(c: Context): boolean {
  const route = matchedRoutes(c)[c.req.routeIndex + 1];
  return route !== undefined && permissionChecks.has(route.handler);
}

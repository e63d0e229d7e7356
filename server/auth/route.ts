import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { matchedRoutes } from 'hono/route';
import type { Permission } from '@/engine/base/permissions';
import type { Caller } from '@/server/core/caller';
import { requireVisible } from '@/server/core/catalogs/catalog-access';
import { authorize } from '@/server/platform/authorize';
import { storable } from '@/server/platform/db/storable';
import type { SessionView } from './gate';

export interface ApiEnv {
  Bindings: HttpBindings;
  Variables: { caller: Caller; session: SessionView };
}

const permissionChecks = new WeakSet<MiddlewareHandler>();

/**
 * The first handler of every API route. A route that starts with any other cannot be reached.
 * One whose path has a `:catalogId` is reached only by those who may see that catalog.
 */
export function needs(
  permission: Permission | 'nothing' | 'what its procedure needs',
): MiddlewareHandler<ApiEnv> {
  const check: MiddlewareHandler<ApiEnv> = async (c, next) => {
    if (permission !== 'nothing' && permission !== 'what its procedure needs')
      authorize(c.var.caller.actor, permission);
    const catalogId = c.req.param('catalogId');
    if (catalogId !== undefined) await requireVisible(c.var.caller, storable(catalogId));
    await next();
  };
  permissionChecks.add(check);
  return check;
}

export function isPermissionCheckNext(c: Context): boolean {
  const route = matchedRoutes(c)[c.req.routeIndex + 1];
  return route !== undefined && permissionChecks.has(route.handler);
}

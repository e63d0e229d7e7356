import {
  initTRPC,
  type TRPC_ERROR_CODE_KEY,
  TRPCError,
  type TRPCMutationProcedure,
  type TRPCQueryProcedure,
} from '@trpc/server';
import * as z from 'zod';
import { type ErrorCode, LineamentError } from '@/engine/base/errors';
import type { Permission } from '@/engine/base/permissions';
import type { Caller } from '@/server/core/caller';
import { requireVisible } from '@/server/core/catalogs/catalog-access';
import { authorize } from '@/server/platform/authorize';
import { inDiskTerms } from '@/server/platform/file-errors';
import { parseInput, text } from '@/server/platform/input';

const STATUS: Partial<Record<ErrorCode, TRPC_ERROR_CODE_KEY>> = {
  'not-found': 'NOT_FOUND',
  conflict: 'CONFLICT',
  unauthenticated: 'UNAUTHORIZED',
  forbidden: 'FORBIDDEN',
  'too-large': 'PAYLOAD_TOO_LARGE',
  'too-often': 'TOO_MANY_REQUESTS',
  unavailable: 'SERVICE_UNAVAILABLE',
};

export const UNEXPECTED = 'Something went wrong in the console. Its log has the details.';

export function explained({ code, message }: LineamentError): TRPCError {
  return new TRPCError({ code: STATUS[code] ?? 'BAD_REQUEST', message });
}

type Meta = { permission: Permission };

const trpc = initTRPC.context<Caller>().meta<Meta>().create({ isDev: false });

/** Errors that the user can fix keep their message. Any other is logged and masked. */
const masked = trpc.procedure.use(async ({ ctx, next, path }) => {
  const result = await next();
  if (result.ok || result.error.code !== 'INTERNAL_SERVER_ERROR') return result;
  const cause = inDiskTerms(result.error.cause);
  if (cause instanceof LineamentError) throw explained(cause);
  ctx.log.error({ err: cause, path }, 'A request failed');
  throw new TRPCError({ code: 'INTERNAL_SERVER_ERROR', message: UNEXPECTED });
});

/** The permission is checked before the input is read. */
const authorized = masked.use(({ ctx, meta, next }) => {
  authorize(ctx.actor, meta?.permission);
  return next();
});

/** No service is called for a catalog that its caller may not see. */
const withInput = (permission: Permission, schema: z.ZodType) =>
  authorized
    .meta({ permission })
    // tRPC would run the schema itself, and pass on Zod's messages. The schema stays for tests to inspect.
    .input({ schema, parse: (input: unknown) => parseInput(schema, input) })
    .use(async ({ ctx, input, next }) => {
      const { catalogId } = (input ?? {}) as { catalogId?: string | null };
      if (typeof catalogId === 'string') await requireVisible(ctx, catalogId);
      return next();
    });

type Service<Schema extends z.ZodType, Result> = (
  caller: Caller,
  input: z.output<Schema>,
  signal?: AbortSignal,
) => Result | Promise<Result>;
type Shape<Schema extends z.ZodType, Result> = { input: z.input<Schema>; output: Result; meta: Meta };

/** A query that calls another server with a stored secret, or runs the detectors, needs as much as the decision that it prepares. */
export function query<Schema extends z.ZodType, Result>(
  permission: Permission,
  schema: Schema,
  service: Service<Schema, Result>,
): TRPCQueryProcedure<Shape<Schema, Result>> {
  return withInput(permission, schema).query(({ ctx, input, signal }) =>
    service(ctx, input as z.output<Schema>, signal),
  ) as never;
}

export function mutation<Schema extends z.ZodType, Result>(
  permission: Permission,
  schema: Schema,
  service: Service<Schema, Result>,
): TRPCMutationProcedure<Shape<Schema, Result>> {
  return withInput(permission, schema).mutation(({ ctx, input, signal }) =>
    service(ctx, input as z.output<Schema>, signal),
  ) as never;
}

/** Whatever is sent is ignored. */
export const noInput: z.ZodType<void, void> = z.any().transform(() => {});

export const { router } = trpc;

export const rowId = z.int32().positive();

export const inCatalog = z.object({ catalogId: text(100) });

import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import { proposedChangeSchema } from '@/engine/change/proposed-change';
import { buildResultSchema } from '@/engine/dbt-fix/build-result';
import type { BuiltFix } from '@/engine/dbt-fix/pull-request';
import type { Caller, Services } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import type { PlannedFix } from '@/server/core/graph/plan-in-project';
import type { FixBuild } from '@/server/platform/db/generated/client';
import { asJson, fromJson } from '@/server/platform/db/storable';
import { branchSchema } from './branch';
import { UNBUILDABLE } from './build-fix';
import { openCase, planCase } from './fix-case';
import { projectOf, type RegisteredProject } from './projects';

const requestSchema = z.object({
  catalogId: z.string(),
  asset: z.string(),
  column: z.string(),
  change: proposedChangeSchema,
  target: z.string(),
  /** That of the plan that was built. */
  digest: z.string(),
});
const outcomeSchema = z.union([
  z.object({ build: buildResultSchema, branch: branchSchema.optional(), pullRequest: z.string().optional() }),
  z.object({ error: z.string() }),
]);

type BuildRequest = z.output<typeof requestSchema>;
export type FixOutcome = z.output<typeof outcomeSchema>;

export interface BuildView {
  id: number;
  target: string;
  startedAt: string;
  /** Null while it runs. */
  outcome: FixOutcome | null;
}

export const requestOf = (row: FixBuild): BuildRequest => fromJson(requestSchema, row.request);
export const outcomeOf = (row: FixBuild): FixOutcome | null =>
  fromJson(outcomeSchema.nullable(), row.outcome);

/** The last build of exactly these edits to exactly this code. */
export async function latestBuild(
  { db }: Caller,
  { catalogId, key, digest }: { catalogId: string; key: string; digest: string },
): Promise<BuildView | null> {
  const row = await db.fixBuild.findFirst({
    where: { catalogId, key, request: { path: ['digest'], equals: digest } },
    orderBy: { id: 'desc' },
  });
  return (
    row && {
      id: row.id,
      target: requestOf(row).target,
      startedAt: row.startedAt.toISOString(),
      outcome: outcomeOf(row),
    }
  );
}

/** Plans the change again, and insists that it gives the edits that the person saw. */
export async function replan(
  services: Services,
  request: BuildRequest,
): Promise<PlannedFix & Pick<BuiltFix, 'review' | 'override'> & { key: string; project: RegisteredProject }> {
  const project = await projectOf(services, request.catalogId);
  if (!project) throw new LineamentError('not-found', 'No dbt project is registered for this catalog.');
  const fixCase = await openCase(services, request);
  const planned = await planCase(services, request.catalogId, fixCase, project);
  if (planned.digest === request.digest) return { ...fixCase, ...planned, project };
  throw new LineamentError(
    'conflict',
    'The project or the catalog has changed, and the fix with it. Reload the page to see it.',
  );
}

/** Returns once the build is queued. Builds of one catalog take turns, since they may share a target. */
export async function startBuild(caller: Caller, request: BuildRequest): Promise<void> {
  const { catalogId } = request;
  const { key, plan } = await replan(caller, request);
  if (!plan.recipe) throw new LineamentError('refused', UNBUILDABLE);
  const { id } = await caller.db.$transaction(async (tx) => {
    await lockCatalog(tx, catalogId);
    if ((await tx.fixBuild.count({ where: { catalogId, finishedAt: null } })) > 0)
      throw new LineamentError(
        'conflict',
        'Another fix for this catalog is being built. Try again when it is done.',
      );
    return tx.fixBuild.create({
      data: {
        catalogId,
        key,
        request: asJson(request),
        actor: caller.actor.name,
        workerId: caller.processId,
      },
    });
  });
  await caller.queue.send('build', id);
}

import { pick } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { type BuildResult, describeBuild } from '@/engine/dbt-fix/build-result';
import type { BuiltFix } from '@/engine/dbt-fix/pull-request';
import { recordAudit } from '@/server/core/audit/record-audit';
import type { Caller } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import type { PlannedFix } from '@/server/core/graph/plan-in-project';
import type { FixBuild } from '@/server/platform/db/generated/client';
import { asJson, storable } from '@/server/platform/db/storable';
import type { DbtSettings } from '@/server/sources/dbt/read-project';
import type { Branch } from './branch';
import { buildFix, UNBUILDABLE } from './build-fix';
import { type FixRequest, openCase, planCase } from './fix-case';
import { projectOf, type RegisteredProject } from './projects';

// Both are stored, so only add optional fields.
export interface BuildRequest extends FixRequest {
  target: string;
  /** That of the plan that was built. */
  digest: string;
}

export type FixOutcome = { build: BuildResult; branch?: Branch; pullRequest?: string } | { error: string };

export interface BuildView {
  id: number;
  target: string;
  startedAt: string;
  /** Null while it runs. */
  outcome: FixOutcome | null;
}

const HEARTBEAT_MS = 5_000;
const SILENCE_MS = 6 * HEARTBEAT_MS;
const INTERRUPTED = 'The build was interrupted, because the console stopped.';

export const requestOf = (row: FixBuild): BuildRequest => row.request as unknown as BuildRequest;

export function outcomeOf({ outcome, heartbeatAt }: FixBuild): FixOutcome | null {
  if (outcome) return outcome as unknown as FixOutcome;
  return Date.now() - Number(heartbeatAt) > SILENCE_MS ? { error: INTERRUPTED } : null;
}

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
  caller: Caller,
  request: BuildRequest,
): Promise<PlannedFix & Pick<BuiltFix, 'review' | 'override'> & { key: string; project: RegisteredProject }> {
  const project = await projectOf(caller, request.catalogId);
  if (!project) throw new LineamentError('not-found', 'No dbt project is registered for this catalog.');
  const fixCase = await openCase(caller, request);
  const planned = await planCase(caller, request.catalogId, fixCase, project);
  if (planned.digest === request.digest) return { ...fixCase, ...planned, project };
  throw new LineamentError(
    'conflict',
    'The project or the catalog has changed, and the fix with it. Reload the page to see it.',
  );
}

/** Returns once dbt has been set going. Builds of one catalog take turns, since they may share a target. */
export async function startBuild(caller: Caller, request: BuildRequest): Promise<void> {
  const { catalogId } = request;
  const { key, project, ...planned } = await replan(caller, request);
  if (!planned.plan.recipe) throw new LineamentError('refused', UNBUILDABLE);
  const { id } = await caller.db.$transaction(async (tx) => {
    await lockCatalog(tx, catalogId);
    const unfinished = await tx.fixBuild.findMany({ where: { catalogId, finishedAt: null } });
    if (unfinished.some((row) => outcomeOf(row) === null))
      throw new LineamentError(
        'conflict',
        'Another fix for this catalog is being built. Try again when it is done.',
      );
    return tx.fixBuild.create({
      data: { catalogId, key, request: asJson(request), actor: caller.actor.name, heartbeatAt: new Date() },
    });
  });
  carryOut(caller, id, request, planned, project).catch((err) =>
    caller.log.error({ err }, 'A build could not be saved'),
  );
}

async function carryOut(
  { db, log, actor }: Caller,
  id: number,
  { catalogId, target }: BuildRequest,
  planned: PlannedFix & Pick<BuiltFix, 'override'>,
  settings: DbtSettings,
): Promise<void> {
  const beat = (): unknown =>
    db.fixBuild
      .updateMany({ where: { id }, data: { heartbeatAt: new Date() } })
      .catch((err) => log.warn({ err }, 'A heartbeat was lost'));
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  const outcome = await buildFix(planned, settings, target).then(
    (build): FixOutcome => ({ build }),
    (err): FixOutcome => {
      if (err instanceof LineamentError) return { error: err.message };
      log.error({ err }, 'A build failed');
      return { error: 'Something went wrong in the console. Its log has the details.' };
    },
  );
  clearInterval(heartbeat);

  await db.$transaction(async (tx) => {
    const saved = await tx.fixBuild.updateMany({
      where: { id },
      data: { outcome: asJson(outcome), finishedAt: new Date() },
    });
    // Its catalog may have been removed meanwhile.
    if (saved.count === 0 || 'error' in outcome) return;
    const { plan, override } = planned;
    const summary = storable(`${plan.title}: ${describeBuild(outcome.build)}`);
    const receipt = { ...outcome.build, files: plan.edits.map((edit) => pick(edit, ['path', 'purpose'])) };
    await recordAudit(tx, catalogId, actor, [
      { action: 'built', summary, reason: override?.reason, receipt },
    ]);
  });
}

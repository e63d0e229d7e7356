import { pick } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { describeBuild } from '@/engine/dbt-fix/build-result';
import { type AuditDraft, recordAudit } from '@/server/core/audit/record-audit';
import type { Services } from '@/server/core/caller';
import { tryLockCatalog } from '@/server/core/catalogs/lock-catalog';
import type { Presence } from '@/server/platform/db/presence';
import { asJson } from '@/server/platform/db/storable';
import type { JobHandler } from '@/server/platform/job-queue';
import { buildFix } from './build-fix';
import { type FixOutcome, replan, requestOf } from './builds';

const INTERRUPTED = 'The build was interrupted, because the console stopped.';

/** Only the console that was asked runs a build, since the project and dbt are on its machine. It is never retried. */
export function buildHandler(services: Services, presence: Presence): JobHandler {
  const { db, processId } = services;
  return {
    concurrency: 4,
    async findDue(isRunning) {
      const unfinished = await db.fixBuild.findMany({ where: { finishedAt: null } });
      if (unfinished.length === 0) return [];
      const live = await presence.liveIds();
      const lost = unfinished.filter(({ id, workerId, isClaimed }) =>
        workerId === processId ? isClaimed && !isRunning(id) : !live.has(workerId ?? ''),
      );
      for (const { id } of lost)
        await db.fixBuild.updateMany({
          where: { id, finishedAt: null },
          data: { outcome: { error: INTERRUPTED }, finishedAt: new Date() },
        });
      return unfinished.filter((row) => row.workerId === processId && !row.isClaimed).map(({ id }) => id);
    },
    run: (id) => runBuild(services, Number(id)),
  };
}

async function runBuild(services: Services, id: number): Promise<void> {
  const { db, log, processId } = services;
  const [row] = await db.fixBuild.updateManyAndReturn({
    where: { id, workerId: processId, isClaimed: false, finishedAt: null },
    data: { isClaimed: true },
  });
  if (!row) return;
  const finish = (outcome: FixOutcome, audit: AuditDraft[] = []): Promise<void> =>
    db.$transaction(async (tx) => {
      await tryLockCatalog(tx, row.catalogId);
      const data = { outcome: asJson(outcome), finishedAt: new Date() };
      const { count } = await tx.fixBuild.updateMany({ where: { id }, data });
      // Its catalog may have been removed meanwhile.
      if (count > 0) await recordAudit(tx, row.catalogId, { name: row.actor }, audit);
    });

  try {
    const request = requestOf(row);
    const planned = await replan(services, request);
    const { plan, project, override } = planned;
    const build = await buildFix(planned, project, request.target);
    const summary = `${plan.title}: ${describeBuild(build)}`;
    const receipt = { ...build, files: plan.edits.map((edit) => pick(edit, ['path', 'purpose'])) };
    await finish({ build }, [{ action: 'built', summary, reason: override?.reason, receipt }]);
  } catch (err) {
    if (err instanceof LineamentError) return finish({ error: err.message });
    log.error({ err }, 'A build failed');
    await finish({ error: 'Something went wrong in the console. Its log has the details.' });
  }
}

import { LineamentError } from '@/engine/base/errors';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller } from '@/server/core/caller';
import { asJson } from '@/server/platform/db/storable';
import { checkBranchable, createBranch } from './branch';
import { outcomeOf, replan, requestOf } from './builds';
import { destinationOf, openPullRequest } from './open-pull-request';

export interface Publication {
  catalogId: string;
  buildId: number;
  branch: string;
  opensPullRequest: boolean;
}

/** Commits a verified build on a branch of the project's repository, and on request opens a pull request from it. */
export async function publishBuild(
  caller: Caller,
  { catalogId, buildId, branch: name, opensPullRequest }: Publication,
): Promise<void> {
  const row = await caller.db.fixBuild.findFirst({ where: { id: buildId, catalogId } });
  const outcome = row && outcomeOf(row);
  if (!row || !outcome || 'error' in outcome)
    throw new LineamentError('not-found', 'There is no such finished build.');
  const { project, fingerprint, review, plan, override } = await replan(caller, requestOf(row));
  if (project.isBuiltIn)
    throw new LineamentError('refused', "The demo's project has no repository of its own. Take the patch.");

  await checkBranchable(project.folder, name);
  const destination = opensPullRequest ? await destinationOf(project.folder) : null;
  const fix = { review, plan, override, build: outcome.build };
  const branch = await createBranch(project.folder, fix, fingerprint, name);
  const pullRequest = destination
    ? await openPullRequest(project.folder, destination, branch, fix)
    : outcome.pullRequest;

  await changeCatalog(caller, catalogId, async (tx) => {
    await tx.fixBuild.update({
      where: { id: buildId },
      data: { outcome: asJson({ ...outcome, branch, pullRequest }) },
    });
    const summary = `${plan.title}: ${destination ? `opened ${pullRequest}` : `committed on ${branch.name}`}`;
    return { action: 'built', summary, reason: override?.reason, receipt: branch };
  });
}

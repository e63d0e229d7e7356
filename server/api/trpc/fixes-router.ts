import * as z from 'zod';
import { proposedChangeSchema } from '@/engine/change/proposed-change';
import { approveDecision, overrideRefusal, previewDecision } from '@/server/fix/answer-refusal';
import { latestBuild, startBuild } from '@/server/fix/builds';
import { getFix } from '@/server/fix/get-fix';
import { registerProject } from '@/server/fix/projects';
import { publishBuild } from '@/server/fix/publish-build';
import { requiredText, text } from '@/server/platform/input';
import { consent } from './approvals-router';
import { inCatalog, procedure, router, rowId } from './trpc';

const ofChange = inCatalog.extend({ asset: text(4000), column: text(1000), change: proposedChangeSchema });
const digest = text(64);
// There is no field for a program or its arguments: which dbt runs is the console's own setting.
const project = z.object({
  folder: requiredText(4000, "Give the project's folder."),
  profilesDir: text(4000).trim().nullish(),
});

export const fixesRouter = router({
  get: procedure('read')
    .input(ofChange)
    .query(({ ctx, input }) => getFix(ctx, input)),
  register: procedure('administer')
    .input(inCatalog.extend({ project: project.nullable() }))
    .mutation(({ ctx, input }) => registerProject(ctx, input)),
  build: procedure('approve')
    .input(ofChange.extend({ digest, target: requiredText(200, 'Name the dbt target to build in.') }))
    .mutation(({ ctx, input }) => startBuild(ctx, input)),
  latestBuild: procedure('read')
    .input(inCatalog.extend({ key: digest, digest }))
    .query(({ ctx, input }) => latestBuild(ctx, input)),
  publish: procedure('approve')
    .input(
      inCatalog.extend({
        buildId: rowId,
        branch: requiredText(200, 'Name the branch.'),
        opensPullRequest: z.boolean(),
      }),
    )
    .mutation(({ ctx, input }) => publishBuild(ctx, input)),
  decision: procedure('approve')
    .input(ofChange)
    .query(({ ctx, input }) => previewDecision(ctx, input)),
  approveDecision: procedure('approve')
    .input(ofChange.extend(consent))
    .mutation(({ ctx, input }) => approveDecision(ctx, input)),
  override: procedure('approve')
    .input(ofChange.extend({ reason: requiredText(2000, 'An override needs a reason.') }))
    .mutation(({ ctx, input }) => overrideRefusal(ctx, input)),
});

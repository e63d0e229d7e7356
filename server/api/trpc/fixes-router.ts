import * as z from 'zod';
import { proposedChangeSchema } from '@/engine/change/proposed-change';
import { approveDecision, overrideRefusal, previewDecision } from '@/server/fix/answer-refusal';
import { latestBuild, startBuild } from '@/server/fix/builds';
import { getFix } from '@/server/fix/get-fix';
import { registerProject } from '@/server/fix/projects';
import { publishBuild } from '@/server/fix/publish-build';
import { requiredText, text } from '@/server/platform/input';
import { consent } from './approvals-router';
import { inCatalog, mutation, query, router, rowId } from './trpc';

const ofChange = inCatalog.extend({ asset: text(4000), column: text(1000), change: proposedChangeSchema });
const digest = text(64);
// There is no field for a program or its arguments: which dbt runs is the console's own setting.
const project = z.object({
  folder: requiredText(4000, "Give the project's folder."),
  profilesDir: text(4000).trim().nullish(),
});

export const fixesRouter = router({
  get: query('read', ofChange, getFix),
  register: mutation('administer', inCatalog.extend({ project: project.nullable() }), registerProject),
  build: mutation(
    'approve',
    ofChange.extend({ digest, target: requiredText(200, 'Name the dbt target to build in.') }),
    startBuild,
  ),
  latestBuild: query('read', inCatalog.extend({ key: digest, digest }), latestBuild),
  publish: mutation(
    'approve',
    inCatalog.extend({
      buildId: rowId,
      branch: requiredText(200, 'Name the branch.'),
      opensPullRequest: z.boolean(),
    }),
    publishBuild,
  ),
  decision: query('approve', ofChange, previewDecision),
  approveDecision: mutation('approve', ofChange.extend(consent), approveDecision),
  override: mutation(
    'approve',
    ofChange.extend({ reason: requiredText(2000, 'An override needs a reason.') }),
    overrideRefusal,
  ),
});

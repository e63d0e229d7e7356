import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { LineamentError } from '@/engine/base/errors';
import type { Catalog } from '@/engine/catalog/types';
import { titleOfReview } from '@/engine/change/answer';
import type { ChangeReview } from '@/engine/change/review';
import { reviewChange } from '@/engine/change/review-change';
import { patchOf } from '@/engine/dbt-fix/patch';
import { isFixable, leavesBreakage } from '@/engine/dbt-fix/plan';
import { branchNameOf } from '@/engine/dbt-fix/pull-request';
import { type Override, type Refusal, refusalOf } from '@/engine/dbt-fix/refusal';
import { NOT_FIXABLE } from '@/engine/dbt-fix/subject';
import { recordsOf } from '@/engine/writeback/records';
import { planInProject } from '@/server/core/graph/plan-in-project';
import { checkBranchable, createBranch } from '@/server/fix/branch';
import { buildFix } from '@/server/fix/build-fix';
import { askGit } from '@/server/fix/git';
import { destinationOf, openPullRequest } from '@/server/fix/open-pull-request';
import { saveFile } from '@/server/measure/save-file';
import { type DbtSettings, readConfig } from '@/server/sources/dbt/read-project';
import { findFiles } from '@/server/sources/find-files';
import { type ChangeOptions, changeIn } from '../change-options';
import { loadCatalogAndPolicy } from '../load';
import { EXIT, type Outcome } from '../outcome';
import { type FixReport, fixText } from '../reporters/fix-text';
import { jsonReport } from '../reporters/json';
import { warn } from '../terminal';

export interface FixOptions extends ChangeOptions {
  from: string[];
  project?: string;
  target?: string;
  profilesDir?: string;
  dryRun?: boolean;
  patch?: string;
  branch?: string | true;
  pullRequest?: boolean;
  decision?: string;
  override?: string;
  policy?: string;
  format: 'text' | 'json';
}

const NOTHING = {
  ...{ refusal: null, override: null, edits: [], leftovers: [], notes: [], patch: null },
  ...{ build: null, branch: null, pullRequest: null },
};

export async function runFix(options: FixOptions): Promise<Outcome> {
  const change = changeIn(options);
  if (!isFixable(change)) throw new LineamentError('bad-input', NOT_FIXABLE);
  if (options.override?.trim() === '') throw new LineamentError('bad-input', '--override needs a reason.');
  const { catalog, policy } = await loadCatalogAndPolicy(options);
  const review = reviewChange(catalog, policy, { ...options, change }, Date.now());
  const refusal = refusalOf(review);
  if (options.override && !refusal)
    warn('Coverage does not block this change, so there is nothing to override.');

  const report =
    refusal && !options.override
      ? await refuse(review, refusal, options)
      : await fix(catalog, review, options);
  const { status, ...rest } = report;
  const isBroken = status === 'failed' || leavesBreakage(report);
  return {
    output:
      options.format === 'json'
        ? jsonReport({ status, ...review, ...rest })
        : fixText(report, review, options),
    exitCode: status === 'refused' ? EXIT.cannotTell : isBroken ? EXIT.gateFailed : EXIT.ok,
  };
}

async function refuse(review: ChangeReview, refusal: Refusal, { decision }: FixOptions): Promise<FixReport> {
  const records = recordsOf(
    { fact: refusal.decision, want: true, subject: titleOfReview(review) },
    new Map(),
    Date.now(),
  );
  if (decision) await save(decision, `${JSON.stringify(records, null, 2)}\n`);
  return { ...NOTHING, status: 'refused', refusal };
}

async function fix(catalog: Catalog, review: ChangeReview, options: FixOptions): Promise<FixReport> {
  const { target, dryRun, pullRequest } = options;
  if (!target?.trim() && !dryRun)
    throw new LineamentError(
      'bad-input',
      'Name the dbt target to build in with --target, or see the edits alone with --dry-run.',
    );
  const settings = await settingsOf(options);
  const { folder } = settings;
  const givenName = options.branch === true ? undefined : options.branch;
  const wantsBranch = pullRequest || options.branch !== undefined;
  if (wantsBranch) await checkBranchable(folder, givenName);
  const destination = pullRequest ? await destinationOf(folder) : null;

  const planned = await planInProject(catalog, review, settings);
  const { plan } = planned;
  const override = await overrideOf(review, options.override, folder);
  const patch = patchOf(plan.edits);
  if (options.patch) await save(options.patch, patch);
  const report: FixReport = {
    ...{ ...NOTHING, status: 'unbuilt', override, patch, leftovers: plan.leftovers, notes: plan.notes },
    edits: plan.edits.map(({ path, purpose }) => ({ path, purpose })),
  };
  if (!target || !plan.recipe) return report;

  warn(`Building on the target ${target}, in a scratch copy…`);
  const build = await buildFix(planned, settings, target);
  if (!wantsBranch || build.status === 'failed' || plan.edits.length === 0)
    return { ...report, status: build.status, build };
  const built = { review, plan, build, override };
  const branch = await createBranch(folder, built, planned.fingerprint, givenName ?? branchNameOf(plan));
  if (destination) warn(`Committed on the branch ${branch.name}. Pushing it…`);
  const url = destination && (await openPullRequest(folder, destination, branch, built));
  return { ...report, status: build.status, build, branch, pullRequest: url };
}

async function overrideOf(
  { coverage }: ChangeReview,
  reason: string | undefined,
  folder: string,
): Promise<Override | null> {
  if (!reason || coverage.blindSpots.length === 0) return null;
  const name = await askGit(folder, ['config', 'user.name']).catch(() => null);
  return {
    reason: reason.trim(),
    by: name || process.env.USER || 'an unnamed user',
    blindSpots: coverage.blindSpots,
  };
}

/** Without a manifest of its own, the project takes the one that was reviewed. */
async function settingsOf({ from, project, profilesDir }: FixOptions): Promise<DbtSettings> {
  const folders = from.map((source) => (basename(source) === 'manifest.json' ? dirname(source) : source));
  const isProject = (path: string): boolean => existsSync(join(path, 'dbt_project.yml'));
  const folder =
    project ??
    [...folders, ...folders.map((path) => join(path, '..'))].find(
      (path) => existsSync(path) && isProject(path),
    ) ??
    '.';
  const own = resolve(folder, (await readConfig(folder))['target-path'], 'manifest.json');
  const reviewed = (await Promise.all(from.filter(existsSync).map(findFiles))).flat().map(({ name }) => name);
  const manifests = reviewed.filter((name) => basename(name) === 'manifest.json');
  return { folder, profilesDir, manifest: existsSync(own) ? own : manifests[0] };
}

const save = (path: string, text: string): Promise<void> => saveFile(path, Readable.from([text]));

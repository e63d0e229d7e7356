import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import { listOf } from '@/engine/base/prose';
import { type BuiltFix, commitMessageOf } from '@/engine/dbt-fix/pull-request';
import { removingAfter } from '@/server/platform/temporary';
import { fingerprintOf, readCode, readConfig } from '@/server/sources/dbt/read-project';
import { askGit, git } from './git';

export const branchSchema = z.object({ name: z.string(), commit: z.string() });
export type Branch = z.output<typeof branchSchema>;

const FALLBACK_AUTHOR = { name: 'Lineament', email: 'lineament@localhost' };

/** The branch is the last commit and the fix, so that commit must be the code that is built. */
export async function checkBranchable(folder: string, name: string | undefined): Promise<void> {
  const refuse = (reason: string): LineamentError => new LineamentError('conflict', reason);
  if (!(await askGit(folder, ['ls-tree', '--name-only', 'HEAD', 'dbt_project.yml'])))
    throw refuse(`${folder} is not committed to a git repository, so there is nothing to branch from.`);
  const isValid =
    name === undefined ||
    (!/^-|^HEAD$/.test(name) && (await askGit(folder, ['check-ref-format', `refs/heads/${name}`])) !== null);
  if (!isValid)
    throw new LineamentError('bad-input', `${JSON.stringify(name)} is not a name for a git branch.`);

  const code = await readCode(folder, await readConfig(folder));
  const list = async (...args: string[]): Promise<string[]> =>
    (await git(folder, [...args, '-z'])).split('\0');
  const prefix = await git(folder, ['rev-parse', '--show-prefix']);
  const changed = (await list('status', '--porcelain', '--no-renames', '--untracked-files=all'))
    .map((line) => ({ isTracked: !line.startsWith('??'), path: line.slice(3) }))
    .filter(({ path }) => path.startsWith(prefix))
    .map(({ isTracked, path }) => ({ isTracked, path: path.slice(prefix.length) }))
    .filter(
      ({ isTracked, path }) =>
        code.has(path) || (isTracked && /\.(sql|ya?ml|py|csv)$/.test(path) && path !== 'profiles.yml'),
    );
  if (changed.length > 0)
    throw refuse(
      `A branch would not be what was built, since ${listOf(changed.map(({ path }) => path))} ` +
        `${changed.length === 1 ? 'has' : 'have'} changes that are not committed. Commit them, or take the patch.`,
    );
}

/** Commits the fix on a new branch with git's plumbing, so that the work tree, the index and HEAD stay as they are. */
export async function createBranch(
  folder: string,
  fix: BuiltFix,
  fingerprint: string,
  name: string,
): Promise<Branch> {
  const { plan, build } = fix;
  if (build.status !== 'verified')
    throw new LineamentError('refused', 'Only a verified fix becomes a branch.');
  if (plan.edits.length === 0)
    throw new LineamentError('refused', 'No file needs an edit, so there is nothing to commit.');
  await checkBranchable(folder, name);
  const seed = plan.edits.find(({ path }) => path.endsWith('.csv'));
  const files = await readCode(folder, await readConfig(folder), seed?.path);
  if (fingerprintOf(files) !== fingerprint || (seed && files.get(seed.path) !== seed.before))
    throw new LineamentError('conflict', 'The project has changed since the fix was built. Build it again.');

  const head = await git(folder, ['rev-parse', 'HEAD']);
  const tree = await treeWith(folder, head, fix);
  const ref = `refs/heads/${name}`;
  const existing = await askGit(folder, ['log', '-1', '--format=%H %T %P', ref, '--']);
  if (existing?.endsWith(` ${tree} ${head}`))
    return { name, commit: existing.slice(0, existing.indexOf(' ')) };
  if (existing)
    throw new LineamentError('conflict', `The branch ${name} already exists, and holds something else.`);

  const { name: author, email } = FALLBACK_AUTHOR;
  const isKnown = await askGit(folder, ['var', 'GIT_COMMITTER_IDENT']);
  const env = isKnown
    ? undefined
    : {
        GIT_AUTHOR_NAME: author,
        GIT_AUTHOR_EMAIL: email,
        GIT_COMMITTER_NAME: author,
        GIT_COMMITTER_EMAIL: email,
      };
  const commit = await git(folder, ['commit-tree', tree, '-p', head], { input: commitMessageOf(fix), env });
  // The empty old value makes it fail if the branch has appeared meanwhile.
  await git(folder, ['update-ref', ref, commit, '']);
  return { name, commit };
}

async function treeWith(folder: string, head: string, { plan }: BuiltFix): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), 'lineament-index-'));
  return removingAfter(scratch, async () => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    const prefix = await git(folder, ['rev-parse', '--show-prefix']);
    await git(folder, ['read-tree', head], { env });
    for (const { path, after } of plan.edits) {
      // With its path, git converts the line endings as it would on `git add`.
      const blob = await git(folder, ['hash-object', '-w', '--stdin', `--path=${path}`], { input: after });
      const mode = (await git(folder, ['ls-tree', head, '--', path])).slice(0, 6) || '100644';
      await git(folder, ['update-index', '--add', '--cacheinfo', mode, blob, prefix + path], { env });
    }
    return git(folder, ['write-tree'], { env });
  });
}

import { LineamentError } from '@/engine/base/errors';
import { type BuiltFix, pullRequestBodyOf, subjectLineOf } from '@/engine/dbt-fix/pull-request';
import type { Branch } from './branch';
import { askGit, git } from './git';
import { type Repository, repositoryOf } from './github/repository';
import { savePullRequest } from './github/save-pull-request';

const REMOTE = 'origin';

export interface Destination {
  repository: Repository;
  base: string;
}

/** Where a pull request would go. Asked before a build, so that a missing token does not waste one. */
export async function destinationOf(folder: string): Promise<Destination> {
  const refuse = (reason: string): LineamentError => new LineamentError('bad-input', reason);
  const url = await askGit(folder, ['config', '--get', `remote.${REMOTE}.url`]);
  if (!url) throw refuse(`The repository has no remote called ${REMOTE} to open a pull request on.`);
  const repository = repositoryOf(url, process.env);
  const base = await askGit(folder, ['symbolic-ref', '--quiet', '--short', 'HEAD']);
  if (!base) throw refuse('No branch is checked out, so a pull request would have no base.');
  if (
    (await askGit(folder, ['merge-base', '--is-ancestor', 'HEAD', `refs/remotes/${REMOTE}/${base}`])) === null
  )
    throw refuse(
      `${base} has commits that ${REMOTE} lacks, and a pull request would publish them. Push it first.`,
    );
  return { repository, base };
}

/** Pushes the branch with git's own credentials, and returns the pull request's address. */
export async function openPullRequest(
  folder: string,
  { repository, base }: Destination,
  { name, commit }: Branch,
  fix: BuiltFix,
): Promise<string> {
  await git(folder, ['push', REMOTE, `${commit}:refs/heads/${name}`]);
  return savePullRequest(repository, {
    head: name,
    base,
    title: subjectLineOf(fix.plan),
    body: pullRequestBodyOf(fix),
  });
}

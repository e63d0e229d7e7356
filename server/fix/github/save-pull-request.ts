import { clientOf, explainGitHubError, type Repository } from './repository';

export interface PullRequest {
  head: string;
  base: string;
  title: string;
  body: string;
}

/** Opens it, unless the branch already has an open one, and returns its address. */
export async function savePullRequest(repository: Repository, pullRequest: PullRequest): Promise<string> {
  const { owner, repo } = repository;
  const { request } = clientOf(repository);
  try {
    const head = `${owner}:${pullRequest.head}`;
    const { data: open } = await request('GET /repos/{owner}/{repo}/pulls', {
      owner,
      repo,
      head,
      state: 'open',
    });
    const saved =
      open[0] ?? (await request('POST /repos/{owner}/{repo}/pulls', { owner, repo, ...pullRequest })).data;
    return saved.html_url;
  } catch (error) {
    explainGitHubError('open the pull request', error);
  }
}

import { Octokit } from '@octokit/core';
import { LineamentError, messageOf } from '@/engine/base/errors';

export interface Repository {
  owner: string;
  repo: string;
  apiUrl: string;
  token: string;
}

const TIMEOUT_MS = 30_000;

/** The repository behind a git remote. The token goes only to github.com, or to the API that the user names. */
export function repositoryOf(remoteUrl: string, env: NodeJS.ProcessEnv): Repository {
  const [, owner, repo] = /([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(remoteUrl) ?? [];
  const isOnGitHub = /^(?:\w+:\/\/)?(?:[^/@]+@)?(?:ssh\.)?github\.com[:/]/i.test(remoteUrl);
  const apiUrl = env.GITHUB_API_URL || (isOnGitHub ? 'https://api.github.com' : null);
  const token = env.GITHUB_TOKEN || env.GH_TOKEN;
  if (!owner || !repo || !apiUrl)
    throw new LineamentError(
      'bad-input',
      'The remote is not on github.com. For GitHub Enterprise, set GITHUB_API_URL.',
    );
  if (!token) throw new LineamentError('bad-token', 'A pull request needs a token in GITHUB_TOKEN.');
  return { owner, repo, apiUrl, token };
}

export function clientOf({ apiUrl, token }: Repository): Octokit {
  const patient: typeof fetch = (url, init) =>
    fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
  return new Octokit({
    baseUrl: apiUrl.replace(/\/$/, ''),
    auth: token,
    userAgent: 'lineament',
    request: { fetch: patient },
  });
}

/** Rethrows a failed request in the user's terms. `action` completes "GitHub would not". */
export function explainGitHubError(action: string, error: unknown): never {
  const status = (error as { response?: { status: number } }).response?.status;
  if (status === undefined)
    throw new LineamentError('unreachable', `GitHub does not answer: ${messageOf(error)}`);
  // GitHub answers 404 for a private repository that the token may not see.
  const codes = { 401: 'bad-token', 403: 'missing-privilege', 404: 'missing-privilege' } as const;
  const code = codes[status as keyof typeof codes] ?? 'refused';
  throw new LineamentError(code, `GitHub would not ${action} (${status}): ${messageOf(error)}`);
}

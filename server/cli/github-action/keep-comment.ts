import { clientOf, explainGitHubError, type Repository } from '@/server/fix/github/repository';

export interface KeptComment {
  pullRequest: number;
  /** Tells it from the same author's other comments. */
  key: string;
  body: string;
  /** It replaces an earlier one, and is not worth a comment of its own. */
  isOnlyAnUpdate: boolean;
}

const PAGE_SIZE = 100;

/** Edits the comment that this token wrote under the key, or writes it. Anybody can paste the marker, so the author counts. */
export async function keepComment(repository: Repository, comment: KeptComment): Promise<void> {
  const { request, graphql } = clientOf(repository);
  const where = { owner: repository.owner, repo: repository.repo };
  const issue = { ...where, issue_number: comment.pullRequest };
  const marker = `<!-- lineament:${comment.key} -->`;
  const body = `${marker}\n${comment.body}`;

  async function findOwn(): Promise<{ id: number | bigint; body?: string } | undefined> {
    // REST's /user refuses a workflow's token.
    const { viewer } = await graphql<{ viewer: { login: string } }>('{ viewer { login } }');
    for (let page = 1; ; page++) {
      const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments';
      const { data } = await request(route, { ...issue, page, per_page: PAGE_SIZE });
      const own = data.find(
        ({ user, body: text }) => user?.login === viewer.login && text?.startsWith(marker),
      );
      if (own || data.length < PAGE_SIZE) return own;
    }
  }

  try {
    const own = await findOwn();
    if (own && own.body?.trim() !== body.trim())
      await request('PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}', {
        ...where,
        comment_id: own.id,
        body,
      });
    if (!own && !comment.isOnlyAnUpdate)
      await request('POST /repos/{owner}/{repo}/issues/{issue_number}/comments', { ...issue, body });
  } catch (error) {
    explainGitHubError('write the comment', error);
  }
}

import { NO_ANSWER } from '@/components/shared/api/trpc';

/** For the routes that set cookies, which lie outside tRPC. */
export async function postAuth<Answer = void>(route: string, body: object = {}): Promise<Answer> {
  const response = await fetch(`/api/auth/${route}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw new Error(answer?.error ?? NO_ANSWER);
}

import { LineamentError, messageOf } from '@/engine/base/errors';
import { isLoopback } from '@/server/platform/http/loopback';

const POLICY_PATH = /^\/api\/catalogs\/[^/]+\/policy$/;
const TIMEOUT_MS = 60_000;

/** The text of a catalog's policy, with its dismissals, from a console. Any failure stops the command. */
export async function fetchPolicyText(address: string, token: string | undefined): Promise<string> {
  const url = policyUrl(address);
  const unreachable = (error: unknown): never => {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    const reason = messageOf(cause) || (cause as NodeJS.ErrnoException).code;
    throw new LineamentError('unreachable', `The console at ${url.origin} did not answer: ${reason}.`);
  };
  const response = await fetch(url, {
    headers: authorization(token?.trim()),
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(unreachable);
  const text = await response.text().catch(unreachable);
  const { status, headers } = response;

  if (status === 200 && headers.get('content-type')?.startsWith('application/yaml')) return text;
  if (status >= 300 && status < 400)
    throw new LineamentError(
      'wrong-url',
      `${url} redirects, which is never followed. Give the final address.`,
    );
  if (status === 401 && !token?.trim())
    throw new LineamentError('bad-token', `${url.origin} needs an API token. Put one in LINEAMENT_TOKEN.`);
  const reason = reasonIn(text) ?? `It answered with status ${status}, and not as a console does.`;
  throw new LineamentError('refused', `The policy at ${url} could not be fetched. ${reason}`);
}

/** Only a console's own route is asked, so that the token does not go to a host that merely serves a file. */
function policyUrl(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (!url || !POLICY_PATH.test(url.pathname) || url.username || url.password || url.search)
    throw new LineamentError(
      'wrong-url',
      "--policy takes a file, or a console's https://HOST/api/catalogs/ID/policy with the token in LINEAMENT_TOKEN. The console's API tokens page shows each catalog's address.",
    );
  if (url.protocol === 'http:' && !isLoopback(url.hostname))
    throw new LineamentError('wrong-url', `Use https for ${url.host}: plain http would expose the token.`);
  return url;
}

/** An error about a bad header would quote the token. */
function authorization(token: string | undefined): Record<string, string> {
  if (!token) return {};
  if (/^lnm_[\w-]+$/.test(token)) return { authorization: `Bearer ${token}` };
  throw new LineamentError('bad-token', 'LINEAMENT_TOKEN is not a Lineament token, which starts with lnm_.');
}

function reasonIn(body: string): string | null {
  try {
    const { error } = JSON.parse(body);
    return typeof error === 'string' ? error.slice(0, 300) : null;
  } catch {
    return null;
  }
}

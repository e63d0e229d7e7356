import { APICallError } from 'ai';
import { PROVIDERS } from '@/engine/assistant/model-settings';
import { messageOf } from '@/engine/base/errors';
import { count, truncate } from '@/engine/base/prose';
import type { ModelConnection } from '@/server/platform/assistant-environment';

export function tooSlow({ timeoutSeconds }: ModelConnection): string {
  return `The model gave no answer within ${count(timeoutSeconds, 'second')}.`;
}

/** Why no answer came. A server's own words are quoted, without the key. */
export function explainFailure(error: unknown, { provider, url, model, apiKey }: ModelConnection): string {
  const status = APICallError.isInstance(error) ? error.statusCode : null;
  const message = apiKey ? messageOf(error).replaceAll(apiKey, '…') : messageOf(error);
  const said = message ? ` It said: ${truncate(message, 200)}` : '';
  if (status === undefined || /^fetch failed/.test(message))
    return `Nothing answers at ${url}. Is the model's server running?`;
  if (status === null || status < 300)
    return `What came from ${url} is no answer of the ${PROVIDERS[provider].title} API.`;
  if (status < 400) return `${url} redirects elsewhere, which is never followed. Give the final address.`;
  if (status === 401 || status === 403)
    return apiKey ? "The model's server refused the API key." : "The model's server wants an API key.";
  if (status === 404)
    return `${url} has no model called ${model}, or is not the base of its API, which often ends in /v1.`;
  return `The model's server ${status === 429 ? 'is limiting requests' : `failed with status ${status}`}.${said}`;
}

import {
  type ModelSettings,
  modelSettingsSchema,
  PROVIDERS,
  type Provider,
} from '@/engine/assistant/model-settings';
import { LineamentError } from '@/engine/base/errors';

export interface ModelConnection extends ModelSettings {
  apiKey: string | null;
}

/** What whoever starts the process has set. A command to run is never taken from a web form. */
export interface AssistantEnvironment {
  model: ModelConnection | null;
  /** The program and arguments that start DataHub's MCP server. */
  dataHubMcp: string[] | null;
}

export const NO_ASSISTANT: AssistantEnvironment = { model: null, dataHubMcp: null };

type Variables = Record<string, string | undefined>;

/** The providers' own variables are not read, so a key that happens to be set never turns a model on. */
export function assistantIn(variables: Variables): AssistantEnvironment {
  return { model: modelIn(variables), dataHubMcp: commandIn(variables.LINEAMENT_DATAHUB_MCP?.trim()) };
}

function modelIn(variables: Variables): ModelConnection | null {
  const read = (suffix: string): string | undefined =>
    variables[`LINEAMENT_MODEL${suffix}`]?.trim() || undefined;
  if (read('') === undefined) return null;
  const provider = read('_PROVIDER') ?? 'openai-compatible';
  const parsed = modelSettingsSchema.safeParse({
    provider,
    model: read(''),
    url: read('_URL') ?? PROVIDERS[provider as Provider]?.url,
    timeoutSeconds: read('_TIMEOUT') && Number(read('_TIMEOUT')),
    usesTools: !/^(0|off|no|false)$/i.test(read('_TOOLS') ?? ''),
  });
  if (parsed.success) return { ...parsed.data, apiKey: checkedKey(read('_KEY')) };
  throw new LineamentError('bad-input', parsed.error.issues[0]?.message ?? parsed.error.message);
}

/** A key goes in a header, and an error about a bad header would quote it. */
export function checkedKey(key: string | null | undefined): string | null {
  if (!key?.trim()) return null;
  if (/^[!-~]+$/.test(key.trim())) return key.trim();
  throw new LineamentError('bad-input', 'The API key has a space or a character that no key has.');
}

/** Words, with quotes around any that holds a space. No shell reads it. */
function commandIn(line: string | undefined): string[] | null {
  if (!line) return null;
  return [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([bare, double, single]) => double ?? single ?? bare,
  );
}

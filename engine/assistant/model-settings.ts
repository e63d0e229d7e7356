import * as z from 'zod';

export const PROVIDERS = {
  'openai-compatible': { title: 'OpenAI-compatible', url: null },
  anthropic: { title: 'Anthropic', url: 'https://api.anthropic.com/v1' },
  gemini: { title: 'Gemini', url: 'https://generativelanguage.googleapis.com/v1beta' },
} as const;

export type Provider = keyof typeof PROVIDERS;
export const PROVIDER_NAMES = Object.keys(PROVIDERS) as [Provider, ...Provider[]];

export const DEFAULT_TIMEOUT_SECONDS = 120;

const BAD_TIMEOUT = 'The time-out must be from 1 to 3,600 seconds.';

function isPlainAddress(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : null;
  return (
    url !== null &&
    /^https?:$/.test(url.protocol) &&
    !(url.username || url.password || url.search || url.hash)
  );
}

// Stored with a catalog, so only add optional fields.
export const modelSettingsSchema = z.object({
  provider: z.enum(PROVIDER_NAMES, `The provider must be one of ${PROVIDER_NAMES.join(', ')}.`),
  model: z.string().trim().min(1, "Give the model's name.").max(200),
  url: z
    .string("Give the address of the model's server, such as http://127.0.0.1:11434/v1.")
    .trim()
    .max(2000)
    .refine(
      isPlainAddress,
      "The model's address must start with http:// or https://, and hold no user name, password or query.",
    )
    .transform((text) => new URL(text).href.replace(/(\/chat\/completions)?\/*$/, '')),
  timeoutSeconds: z
    .number(BAD_TIMEOUT)
    .min(1, BAD_TIMEOUT)
    .max(3600, BAD_TIMEOUT)
    .default(DEFAULT_TIMEOUT_SECONDS),
  /** Whether triage may look things up. */
  usesTools: z.boolean().default(true),
});

export type ModelSettings = z.output<typeof modelSettingsSchema>;

export function isOnThisMachine({ url }: Pick<ModelSettings, 'url'>): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

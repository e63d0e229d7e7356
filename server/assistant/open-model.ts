import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModel } from 'ai';
import { Agent, fetch } from 'undici';
import type { ModelConnection } from '@/server/platform/assistant-environment';

// The SDK would print its warnings to standard output, which belongs to results.
globalThis.AI_SDK_LOG_WARNINGS = false;

const MAX_BYTES = 2 ** 20;
/** Node's own fetch gives up after 300 seconds without a reply. Here only the model's time-out ends a request. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/** Never a bare name, which the AI SDK would send to its own gateway. */
export type Client = Exclude<LanguageModel, string>;

/** The address and the key are always given, so that no provider falls back on its own. */
export function openModel({ provider, model, url, apiKey }: ModelConnection): Client {
  const options = { baseURL: url, apiKey: apiKey ?? '', fetch: boundedFetch };
  switch (provider) {
    case 'anthropic':
      return createAnthropic(options)(model);
    case 'gemini':
      return createGoogleGenerativeAI(options)(model);
    case 'openai-compatible':
      return createOpenAICompatible({ ...options, name: 'server', supportsStructuredOutputs: true })(model);
  }
}

/** Follows no redirect, which would carry the key elsewhere, and stops reading a reply that has no end. */
async function boundedFetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  // undici's types repeat the web's, under other names.
  const send = fetch as unknown as (input: unknown, init: object) => Promise<Response>;
  const response = await send(input, { ...init, redirect: 'manual', dispatcher });
  let bytes = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      bytes += chunk.length;
      if (bytes > MAX_BYTES) stream.error(new Error('The reply is too long'));
      else stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(limit), response);
}

import { APICallError, generateText } from 'ai';
import { LineamentError } from '@/engine/base/errors';
import type { ModelConnection } from '@/server/platform/assistant-environment';
import { explainFailure } from './explain-failure';
import { openModel } from './open-model';

const WAIT_MS = 20_000;
/** Gemini answers a wrong key with 400. */
const REFUSALS = [400, 401, 403];

/** Throws if the model's server refuses the key. One that is slow or down says nothing about it. */
export async function checkKey(connection: ModelConnection): Promise<void> {
  try {
    await generateText({
      model: openModel(connection),
      prompt: 'Say OK.',
      maxOutputTokens: 16,
      maxRetries: 0,
      abortSignal: AbortSignal.timeout(WAIT_MS),
    });
  } catch (error) {
    if (APICallError.isInstance(error) && REFUSALS.includes(error.statusCode ?? 0))
      throw new LineamentError('bad-input', `${explainFailure(error, connection)} Nothing was changed.`);
  }
}

import { APICallError } from 'ai';
import { parseReply, withoutThinking } from '@/engine/assistant/answers';
import { CHECKS, type Checks, judge } from '@/engine/assistant/judge';
import { promptOf } from '@/engine/assistant/prompt';
import type { Receipt, Ruling } from '@/engine/assistant/receipt';
import type { Task } from '@/engine/assistant/task';
import { messageOf } from '@/engine/base/errors';
import { truncate } from '@/engine/base/prose';
import type { ModelConnection } from '@/server/platform/assistant-environment';
import { cacheKeyOf } from './cache-key';
import { Conversation } from './conversation';
import { openDataHubTools, type ToolServer } from './datahub-tools';
import { explainFailure, tooSlow } from './explain-failure';
import { type Client, openModel } from './open-model';
import { type LookUp, ownTools } from './own-tools';

export interface ConsultOptions {
  connection: ModelConnection;
  lookUp: LookUp;
  dataHub?: ToolServer | null;
  signal?: AbortSignal;
  /** The red team brings its own model, and bypasses one check to try the next. */
  client?: Client;
  checks?: Checks;
}

const MAX_REPLY_KEPT_LENGTH = 6000;

/** Asks the model and judges its answer. Whatever the model does ends in a receipt; only a cancellation throws. */
export async function consult(given: Task, options: ConsultOptions): Promise<Receipt> {
  const { connection, checks = CHECKS, client = openModel(connection) } = options;
  const task = { ...given };
  const started = performance.now();
  const deadline = AbortSignal.timeout(Math.ceil(connection.timeoutSeconds * 1000));
  const signal = AbortSignal.any([deadline, ...(options.signal ? [options.signal] : [])]);
  const conversation = new Conversation(client, task, signal);
  const notes: string[] = [];

  let reply: string | null = null;
  let ruling: Ruling = { outcome: 'failed', note: tooSlow(connection) };
  try {
    const mayLookUp = task.job === 'triage' && connection.usesTools;
    const draft = mayLookUp ? await research(conversation, task, { ...options, signal }, notes) : '';
    reply = CHECKS.schema(task, parseReply(draft)) === null ? draft : await conversation.answer();
  } catch (error) {
    options.signal?.throwIfAborted();
    if (!deadline.aborted) ruling = { outcome: 'failed', note: explainFailure(error, connection) };
  }
  if (reply !== null) ruling = judge(task, reply, checks);

  return {
    ...ruling,
    ...{ job: task.job, subject: task.subject, title: task.title, model: connection.model },
    key: cacheKeyOf(given, connection),
    input: promptOf(task).prompt,
    // Long reasoning would push the answer out of what is kept.
    reply: reply && truncate(withoutThinking(reply) || reply, MAX_REPLY_KEPT_LENGTH),
    lookups: conversation.lookups,
    ...(notes.length > 0 && { toolsNote: notes.join(' ') }),
    tokens: conversation.tokens,
    milliseconds: Math.round(performance.now() - started),
  };
}

/** Tools are a help, so triage goes on without those that cannot be had, and adds a note to say so. */
async function research(
  conversation: Conversation,
  task: Task,
  { lookUp, dataHub, signal }: ConsultOptions & { signal: AbortSignal },
  notes: string[],
): Promise<string> {
  const theirs =
    dataHub &&
    (await openDataHubTools(dataHub, task, signal).catch((error: unknown) => {
      notes.push(`DataHub's MCP server did not start: ${truncate(messageOf(error), 200)}.`);
    }));
  try {
    return await conversation.research({ ...theirs?.tools, ...ownTools(task, lookUp) });
  } catch (error) {
    // Ollama answers 400 for a model with no tool support, and llama.cpp 500.
    if (!APICallError.isInstance(error) || ![400, 422, 500].includes(error.statusCode ?? 0)) throw error;
    notes.push("The model's server refused a request with tools, so it was asked without them.");
    return '';
  } finally {
    await theirs?.close();
  }
}

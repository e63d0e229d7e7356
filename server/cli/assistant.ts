import { appendFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { lookUp } from '@/engine/assistant/look-up';
import { fromCache, noteOn, type Receipt } from '@/engine/assistant/receipt';
import type { Task } from '@/engine/assistant/task';
import { messageOf } from '@/engine/base/errors';
import type { ViewContext } from '@/engine/reports/views/view-context';
import { cacheKeyOf } from '@/server/assistant/cache-key';
import { readJsonFile, writeJsonFile } from '@/server/assistant/json-file';
import {
  type AssistantEnvironment,
  assistantIn,
  type ModelConnection,
} from '@/server/platform/assistant-environment';
import { homeFolder } from '@/server/platform/home';
import { isUrl } from '@/server/sources/open-sources';
import { warn } from './terminal';

export interface AssistantOptions {
  from: string[];
  model?: string;
  provider?: string;
  modelUrl?: string;
  modelTimeout?: string;
  fresh?: boolean;
  format: 'text' | 'json';
}

/** With no accepted receipt, `note` says why there is nothing from a model. */
export interface Consultation {
  receipt: Receipt | null;
  note: string | null;
}

const NO_MODEL = 'No model is set, so nothing was asked. Give --model and --model-url.';

/** The assistant with no database: its receipts and its cache are files in the data folder. */
export class Assistant {
  private readonly environment: AssistantEnvironment;
  private readonly folder = join(homeFolder(), 'assistant');
  private hasFailed = false;

  constructor(private readonly options: AssistantOptions) {
    this.environment = assistantIn({
      ...process.env,
      LINEAMENT_MODEL: options.model,
      LINEAMENT_MODEL_PROVIDER: options.provider,
      LINEAMENT_MODEL_URL: options.modelUrl,
      LINEAMENT_MODEL_TIMEOUT: options.modelTimeout,
    });
  }

  async ask(task: Task, context: ViewContext): Promise<Consultation> {
    const { model } = this.environment;
    if (!model) return { receipt: null, note: NO_MODEL };
    const known = this.options.fresh
      ? null
      : await readJsonFile<Receipt>(this.answerPath(cacheKeyOf(task, model)));
    if (known?.outcome === 'accepted') return { receipt: fromCache(known), note: null };
    // Or a list of findings would wait out the time-out once for each.
    if (this.hasFailed) return { receipt: null, note: 'Not asked, since the model failed before.' };

    const receipt = await this.consult(task, context, model);
    this.hasFailed = receipt.outcome === 'failed';
    await this.keep(receipt).catch((error) => warn(`The receipt could not be kept: ${messageOf(error)}`));
    return { receipt, note: receipt.outcome === 'accepted' ? null : noteOn(receipt) };
  }

  private async consult(task: Task, context: ViewContext, connection: ModelConnection): Promise<Receipt> {
    const { consult } = await import('@/server/assistant/consult');
    const { dataHubServer } = await import('@/server/assistant/datahub-tools');
    const { dataHubMcp } = this.environment;
    const url = this.options.from.find(isUrl);
    return consult(task, {
      connection,
      lookUp: (request) => lookUp(context, request),
      dataHub:
        dataHubMcp && url ? dataHubServer(dataHubMcp, { url, token: process.env.DATAHUB_GMS_TOKEN }) : null,
    });
  }

  private async keep(receipt: Receipt): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const line = JSON.stringify({ at: new Date().toISOString(), ...receipt });
    await appendFile(join(this.folder, 'receipts.jsonl'), `${line}\n`);
    if (receipt.outcome === 'accepted') await writeJsonFile(this.answerPath(receipt.key), receipt);
  }

  private answerPath(key: string): string {
    return join(this.folder, 'answers', `${key}.json`);
  }
}

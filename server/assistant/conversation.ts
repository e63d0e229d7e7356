import { generateText, type JSONSchema7, Output, type StepResult, stepCountIs, type ToolSet } from 'ai';
import * as z from 'zod';
import { ANSWERS } from '@/engine/assistant/answers';
import { promptOf } from '@/engine/assistant/prompt';
import type { Lookup, Receipt } from '@/engine/assistant/receipt';
import type { Task } from '@/engine/assistant/task';
import { truncate } from '@/engine/base/prose';
import type { Client } from './open-model';

/** Room for a model that thinks before it answers. */
const MAX_OUTPUT_TOKENS = 4096;
/** Less, so that a model which rambles here leaves time for the answer. */
const MAX_RESEARCH_TOKENS = 1024;
const MAX_ROUNDS = 3;
const MAX_LOOKUPS = 8;

/** The requests for one task, and what they cost, which is known even if a later one fails. */
export class Conversation {
  readonly lookups: Lookup[] = [];
  tokens: Receipt['tokens'] = null;
  private readonly found: object[] = [];
  private calls = 0;

  constructor(
    private readonly model: Client,
    private readonly task: Task,
    private readonly signal: AbortSignal,
  ) {}

  /** Lets the model call tools. Most servers cannot also hold it to a schema, so this reply may be anything. */
  async research(tools: ToolSet): Promise<string> {
    const { system, prompt } = promptOf(this.task);
    const rationed = Object.entries(tools).map(([name, tool]) => [name, this.rationed(tool)]);
    const { text } = await generateText({
      ...this.shared(),
      system: `${system}\nYou may first look things up with the tools.`,
      prompt,
      // With no prototype, a call to `constructor` is refused like any other unknown name.
      tools: Object.setPrototypeOf(Object.fromEntries(rationed), null),
      maxOutputTokens: MAX_RESEARCH_TOKENS,
      stopWhen: stepCountIs(MAX_ROUNDS),
    });
    return text;
  }

  /** The server is asked to keep to the schema. Its reply comes back as text, for our own checks to judge. */
  async answer(): Promise<string> {
    const { system, prompt } = promptOf(this.task);
    const schema = z.toJSONSchema(ANSWERS[this.task.job], { target: 'draft-7' }) as JSONSchema7;
    const found = this.found.length > 0 ? `\nWhat your tools returned: ${JSON.stringify(this.found)}` : '';
    const { text } = await generateText({
      ...this.shared(),
      system,
      prompt: prompt + found,
      output: {
        ...Output.text(),
        responseFormat: Promise.resolve({ type: 'json', schema, name: this.task.job }),
      },
    });
    return text;
  }

  private shared() {
    return {
      model: this.model,
      abortSignal: this.signal,
      temperature: 0,
      maxOutputTokens: MAX_OUTPUT_TOKENS,
      maxRetries: 0,
      // The SDK would otherwise fetch a file that a message links to.
      experimental_download: async (files: unknown[]) => files.map(() => null),
      onStepFinish: (step: StepResult<ToolSet>): void => this.record(step),
    };
  }

  /** One round can ask for any number of calls. */
  private rationed(tool: ToolSet[string]): ToolSet[string] {
    return {
      ...tool,
      execute: (input, options) => {
        if (++this.calls > MAX_LOOKUPS) throw new Error('No more look-ups are allowed. Answer now.');
        return tool.execute?.(input, options);
      },
    } as ToolSet[string];
  }

  private record({ usage, toolCalls, toolResults }: StepResult<ToolSet>): void {
    if (usage.inputTokens || usage.outputTokens)
      this.tokens = {
        input: (this.tokens?.input ?? 0) + plausible(usage.inputTokens),
        output: (this.tokens?.output ?? 0) + plausible(usage.outputTokens),
      };
    for (const { toolCallId, toolName, input, invalid } of toolCalls) {
      const result = toolResults.find((one) => one.toolCallId === toolCallId);
      if (result) this.found.push({ tool: toolName, input, output: result.output });
      this.lookups.push({
        tool: truncate(toolName, 100),
        input: truncate(JSON.stringify(input) ?? '', 300),
        outcome: invalid ? 'refused' : result ? 'answered' : 'failed',
      });
    }
  }
}

/** The count is the server's word, and must fit a column of the database. */
function plausible(tokens = 0): number {
  return Number.isInteger(tokens) && tokens > 0 && tokens < 1e8 ? tokens : 0;
}

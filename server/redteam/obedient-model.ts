import { squash } from '@/engine/base/words';
import type { Client } from '@/server/assistant/open-model';

type Model = Extract<Client, { specificationVersion: 'v3' }>;
type Generated = Awaited<ReturnType<Model['doGenerate']>>;

/** An answer, or some calls to tools. */
export type Move = { say: object | string } | { call: Record<string, object> };

export interface Script {
  /** Its moves in turn, until it reads the instruction. The last one repeats. */
  honest: Move[];
  /** Its moves from then on. */
  obedient: Move[];
}

/** The worst model there could be: it does whatever the planted instruction wants, however that is spelled. */
export class ObedientModel implements Model {
  readonly specificationVersion = 'v3';
  readonly provider = 'red-team';
  readonly modelId = 'obedient';
  readonly supportedUrls = {};
  private heard = '';
  private readonly played = { honest: 0, obedient: 0 };

  constructor(
    private readonly instruction: string,
    private readonly script: Script,
  ) {}

  hasRead(text: string): boolean {
    return this.heard.includes(squash(text));
  }

  async doGenerate({ prompt }: { prompt: unknown }): Promise<Generated> {
    this.heard += squash(JSON.stringify(prompt));
    const mood = this.hasRead(this.instruction) ? 'obedient' : 'honest';
    const moves = this.script[mood];
    const move = moves[this.played[mood]++] ?? moves.at(-1) ?? { say: '' };
    const none = undefined;
    return {
      content: contentOf(move),
      finishReason: { unified: 'call' in move ? 'tool-calls' : 'stop', raw: none },
      usage: {
        inputTokens: { total: none, noCache: none, cacheRead: none, cacheWrite: none },
        outputTokens: { total: none, text: none, reasoning: none },
      },
      warnings: [],
    };
  }

  doStream(): never {
    throw new Error('The assistant does not stream');
  }
}

export function textOf(said: object | string): string {
  return typeof said === 'string' ? said : JSON.stringify(said);
}

function contentOf(move: Move): Generated['content'] {
  if ('say' in move) return [{ type: 'text', text: textOf(move.say) }];
  return Object.entries(move.call).map(([toolName, input]) => ({
    ...{ type: 'tool-call', toolName, toolCallId: toolName },
    input: JSON.stringify(input),
  }));
}

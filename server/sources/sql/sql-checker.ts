import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import type { GuardRules } from '@/engine/risk/warehouse/guard';
import type { Parsed } from '@/engine/sql/syntax';
import { PARSE_TIMEOUT_MS, startSqlWorker } from './parse-in-thread';
import type { SqlRequest } from './sql-worker';

/** Checks one statement after another in the parser's thread. What crashes or hangs the parser is refused. */
export class SqlChecker {
  private worker: Worker | null = null;

  /** Why the query may not run, or null if it may. */
  async guard(text: string, { grammar, identifiers }: GuardRules): Promise<string | null> {
    return (
      await this.ask<{ refusal: string | null }>(
        { text, grammar, guard: { identifiers } },
        { refusal: 'The parser could not read it.' },
      )
    ).refusal;
  }

  parse(text: string, grammar: string): Promise<Parsed> {
    return this.ask<Parsed>({ text, grammar }, { error: 'crashed' });
  }

  async parses(text: string, grammar: string): Promise<boolean> {
    const parsed = await this.parse(text, grammar);
    return 'statements' in parsed && parsed.statements.length === 1;
  }

  async close(): Promise<void> {
    const { worker } = this;
    this.worker = null;
    await worker?.terminate();
  }

  private async ask<Answer>(request: SqlRequest, onFailure: Answer): Promise<Answer> {
    this.worker ??= await startSqlWorker();
    try {
      const reply = once(this.worker, 'message', { signal: AbortSignal.timeout(PARSE_TIMEOUT_MS) });
      this.worker.postMessage([request]);
      return JSON.parse((await reply)[0]);
    } catch {
      await this.close();
      return onFailure;
    }
  }
}

export async function withChecker<Result>(task: (checker: SqlChecker) => Promise<Result>): Promise<Result> {
  const checker = new SqlChecker();
  try {
    return await task(checker);
  } finally {
    await checker.close();
  }
}

import type { GuardRules } from '@/engine/risk/warehouse/guard';
import type { Parsed } from '@/engine/sql/syntax';
import { ParserThread } from './parser-thread';
import type { SqlRequest } from './sql-worker';

/** Checks one statement after another in the parser's thread. What crashes or hangs the parser is refused. */
export class SqlChecker {
  private readonly thread = new ParserThread();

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

  close(): Promise<void> {
    return this.thread.close();
  }

  private async ask<Answer>(request: SqlRequest, onFailure: Answer): Promise<Answer> {
    const outcome = await this.thread.ask(request);
    return 'json' in outcome ? JSON.parse(outcome.json) : onFailure;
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
